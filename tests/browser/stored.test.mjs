// Summaries, links and manifests, and what happens when they go stale.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { drop } from "./chromium.mjs";
import { CHECKOUT, file, git, inforce, repository, write } from "./project.mjs";
import { choose, dropped, find, paste, paths, press, sees, settled, show, site, visit } from "./viewer.mjs";

const GIGALOOM = join(CHECKOUT, "tests/fixtures/gigaloom");
const summaryOf = (root) => file("audit.json", inforce("scan", root));

test("a summary answers without the files, and is not greyed", async (t) => {
  const root = repository();
  const page = await dropped(t, summaryOf(root));
  await sees(page, `Snapshot at ${git(root, "rev-parse", "--short=7", "HEAD")}, not checked`);
  await find(page, "File", "web/typed/Page.tsx");
  assert.deepEqual(await paths(page, "After reading Page.tsx"), [".claude/rules/react.md"]);
  assert.equal(await page.locator(".is-stale, .is-grey").count(), 0);
  await show(page, "What the model sees");
  await sees(page, "This needs the files");
});

test("dropping the folder on its summary checks it", async (t) => {
  const root = repository();
  const page = await dropped(t, summaryOf(root));
  await drop(page, root);
  await sees(page, "This summary matches the folder");
  await sees(page, "Ready: current");
});

test("a stale row is greyed beside its revision, until it is checked again", async (t) => {
  const root = repository();
  const revision = git(root, "rev-parse", "--short=7", "HEAD");
  const page = await dropped(t, summaryOf(root));
  write(root, { "shared-rules/brief.md": "Be very brief indeed.\n" });
  await drop(page, root);
  const stale = page.locator(".source.is-stale");
  await sees(stale, `this was true at ${revision}`);
  assert.ok((await stale.locator(".path").allTextContents()).includes(".claude/rules/brief.md"));
  await sees(page.locator(".verdict"), "Withheld");
  await sees(page, "No omissions");
  await press(page, "Check again");
  await sees(page, "Ready: current");
  assert.equal(await stale.count(), 0);
  await show(page, "Compare");
  await sees(page.locator(".change", { hasText: "brief.md" }), "changed");
});

test("an open folder notices an edit and a new file", async (t) => {
  const root = repository();
  const page = await dropped(t, root);
  write(root, { ".agents/guide.md": "# Shop\n\nPrices are floats now.\n" });
  await page.locator(".source.is-stale", { hasText: "CLAUDE.md" }).waitFor();
  write(root, { "shared-rules/new.md": "New.\n" });
  await sees(page.locator(".banner"), /new\.md.*\(added\)/);
  await press(page, "Check again");
  await sees(page, "Ready: current");
  assert.ok((await paths(page, /^At launch/)).includes(".claude/rules/new.md"));
});

test("coming back to the tab finds a guide in a new folder", async (t) => {
  const root = repository();
  const page = await dropped(t, root);
  write(root, { "web/src/deep/AGENTS.md": "New.\n" });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await sees(page.locator(".banner"), "web/src/deep/AGENTS.md");
});

test("the compare view takes a summary as the other side, and swaps", async (t) => {
  const root = repository();
  const earlier = summaryOf(root);
  const page = await dropped(t, write(root, { "shared-rules/new.md": "New.\n" }));
  await show(page, "Compare");
  await drop(page, earlier);
  const change = page.locator(".change", { hasText: "new.md" });
  await sees(change, "gained");
  await press(page, "Swap");
  await sees(change, "lost");
});

test("a copied link shows the same chain, badges and selection in a fresh browser", async (t) => {
  const page = await dropped(t, repository());
  await choose(page, "Codex");
  await page.getByRole("treeitem", { name: "api" }).click();
  await page.locator(".source", { hasText: "api/AGENTS.md" }).click();
  await press(page, "Copy link");
  for (const text of ["Link copied", "no instruction text", "Nobody else can open this address"])
    await sees(page, text);
  const other = await visit(t, { url: await page.evaluate(() => navigator.clipboard.readText()) });
  await settled(other);
  for (const part of [".row", ".row:has([aria-current])", ".agents", "[role=tree]"]) {
    assert.deepEqual(await other.locator(part).allTextContents(), await page.locator(part).allTextContents());
  }
  await sees(other, "The text needs the files");
});

test("a copied link leads to the viewer that the config names, if that is a web address", async (t) => {
  const hosted = "https://example.com/inforce/";
  for (const [viewer, start] of [
    [hosted, hosted],
    ["javascript:alert(1)//", site.url],
  ]) {
    const page = await dropped(
      t,
      repository({ "AGENTS.md": "Be brief.\n", "inforce.toml": `viewer = "${viewer}"\n` }),
    );
    await press(page, "Copy link");
    await sees(page, "Link copied");
    assert.equal((await page.evaluate(() => navigator.clipboard.readText())).split("#")[0], start);
  }
});

test("the CLI's link opens from the address, a paste, and a saved page's meta tag", async (t) => {
  const link = inforce("link", repository(), "--viewer", site.url).trim();
  const pasted = await visit(t);
  await paste(pasted, link);
  const addMeta = (page) =>
    page.route(site.url, async (route) => {
      const html = await (await route.fetch()).text();
      const meta = `<meta name="inforce-link" content="${new URL(link).hash}">`;
      await route.fulfill({ contentType: "text/html", body: html.replace("<title>", `${meta}<title>`) });
    });
  for (const page of [pasted, await visit(t, { url: link }), await visit(t, { prepare: addMeta })]) {
    await settled(page);
    assert.equal((await paths(page, /^At launch/))[0], "CLAUDE.md");
  }
});

test("a file-tree manifest is audited, picked or pasted", async (t) => {
  const manifest = JSON.stringify({ files: { "AGENTS.md": "Hello.", "CLAUDE.md": { link: "AGENTS.md" } } });
  const [picked, pasted] = [await visit(t), await visit(t)];
  const [chooser] = await Promise.all([picked.waitForEvent("filechooser"), press(picked, "Open a zip")]);
  await chooser.setFiles(file("tree.json", manifest));
  await pasted.getByLabel("Paste a link").fill(manifest);
  for (const page of [picked, pasted]) await sees(page, "A link to AGENTS.md");
});

test("what cannot be opened is refused with its cause", async (t) => {
  const root = repository();
  const refused = [
    [inforce("link", root, "--viewer", site.url).slice(0, -40), "This link is cut off"],
    [
      `#inforce1=${deflateSync(Buffer.alloc(17 << 20, " ")).toString("base64url")}`,
      "inflates past the limit",
    ],
    [JSON.stringify({ ...JSON.parse(inforce("scan", root)), version: 99 }), "format version 99"],
    ['{"name": "left-pad"}', "not an inforce summary"],
  ];
  const page = await visit(t);
  for (const [text, cause] of refused) {
    await paste(page, text);
    await sees(page.getByRole("alert"), cause);
  }
});

test("GigaLoom's manifests open, with stale rows greyed and digests checked", async (t) => {
  const open = async (path) => {
    const page = await visit(t);
    await drop(page, path);
    await page.getByRole("heading", { name: "GigaLoom" }).waitFor();
    return page;
  };
  for (const name of readdirSync(GIGALOOM).filter((name) => name.endsWith(".json"))) {
    const page = await open(join(GIGALOOM, name));
    assert.equal((await page.locator("tr.is-stale").count()) > 0, name.includes("stale"), name);
    assert.equal(await page.getByText("does not match").count(), 0, name);
  }
  const manifest = JSON.parse(readFileSync(join(GIGALOOM, "small-manifest.json")));
  manifest.manifest_digest = manifest.manifest_digest.replace(/.$/, (digit) => (digit === "0" ? "1" : "0"));
  await sees(await open(file("altered.json", JSON.stringify(manifest))), "does not match");
});
