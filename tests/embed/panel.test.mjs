import assert from "node:assert/strict";
import { test } from "node:test";
import { folder, inforce, repository, write } from "../browser/project.mjs";
import { hostPage, row, until } from "./host.mjs";

async function addPanel(page, height = 800) {
  await page.evaluate(async (height) => {
    await import("./lib/panel.js");
    window.panel = document.createElement("inforce-panel");
    panel.style.height = `${height}px`;
    panel.addEventListener("inforce-audit", ({ detail }) => heard.audits.push(detail));
    panel.addEventListener("inforce-open", ({ detail }) => heard.opened.push(detail));
    // All before its wasm has loaded.
    panel.openFiles(files);
    panel.setActiveFile("web/src/App.tsx");
    panel.setTheme("dark");
    document.body.append(panel);
  }, height);
  await until(() => page.evaluate("heard.audits.at(-1)?.ready"));
}

const styleOf = (locator) =>
  locator.evaluate((element) => {
    const style = getComputedStyle(element);
    return Object.fromEntries([...style].map((name) => [name, style.getPropertyValue(name)]));
  });

test("it follows its host, and asks it to open files", async (t) => {
  const root = repository();
  const page = await hostPage(t, root);
  await addPanel(page);
  assert.equal((await styleOf(page.locator(".inforce")))["color-scheme"], "dark");
  const touched = page.getByRole("group", { name: /^After reading/ });
  await row(touched, ".claude/rules/react.md").click();
  await page
    .getByRole("region", { name: "Detail" })
    .getByRole("button", { name: /^Open$/ })
    .click();
  assert.deepEqual(await page.evaluate("heard.opened"), [{ path: "shared-rules/react.md", line: 1 }]);

  await page.evaluate("panel.setUnsaved(['shared-rules/react.md'])");
  await row(page, ".claude/rules/react.md").getByText("unsaved").waitFor();
  write(root, { "shared-rules/react.md": "Now always on.\n" });
  await page.evaluate("panel.filesChanged(['shared-rules/react.md'])");
  await row(page.getByRole("group", { name: /^At launch/ }), ".claude/rules/react.md").waitFor();
});

test("styles leak neither in nor out", async (t) => {
  const page = await hostPage(t, repository());
  const outside = await styleOf(page.getByText("Host", { exact: true }));
  await addPanel(page);
  assert.deepEqual(await styleOf(page.getByText("Host", { exact: true })), outside);

  const path = row(page, "CLAUDE.md").locator(".path").first();
  const inside = await styleOf(path);
  await page.addStyleTag({ url: "loud.css" });
  assert.equal((await styleOf(page.getByText("Host", { exact: true }))).color, "rgb(255, 0, 0)");
  assert.deepEqual(await styleOf(path), inside);
});

test("it survives being moved, removed and added again, and opens a link", async (t) => {
  const root = repository();
  const page = await hostPage(t, root);
  await addPanel(page);
  await page.evaluate(
    "window.shown = panel.shadowRoot.querySelector('.inforce'); document.body.prepend(panel)",
  );
  assert.ok(await page.evaluate("shown.isConnected"));
  await page.evaluate("panel.remove()");
  await page.evaluate((link) => panel.openText(link), inforce("link", root));
  await page.evaluate("document.body.append(panel)");
  await row(page, "CLAUDE.md").waitFor();
  await page
    .getByText(/snapshot at/i)
    .first()
    .waitFor();
});

test("it scans in a worker, which leaves the host's bytes alone and ends with the panel", async (t) => {
  const page = await hostPage(t, repository());
  await page.evaluate(() => {
    const bytes = new TextEncoder().encode("Be brief.\n");
    const entry = (name, kind) => ({ name, kind, cannotBeCloned: () => {} });
    window.kept = bytes;
    window.files = {
      list: () => [entry("AGENTS.md", "file"), entry("CLAUDE.md", "link")],
      read(path) {
        if (path !== "AGENTS.md") throw new Error("no such file");
        return bytes;
      },
      link: async () => "AGENTS.md",
    };
  });
  await addPanel(page);
  await row(page, "CLAUDE.md").getByText("AGENTS.md").first().waitFor();
  assert.equal(await page.evaluate("kept.length"), 10);
  assert.equal(page.workers().length, 1);
  await page.evaluate("panel.remove()");
  await until(() => page.workers().length === 0);
});

test("without its worker's script, it scans in the page", async (t) => {
  const page = await hostPage(t, repository());
  await page.route("**/worker.js", (route) => route.fulfill({ status: 404 }));
  await addPanel(page);
  await row(page, "CLAUDE.md").waitFor();
  assert.equal(page.workers().length, 0);
});

test("a narrow panel opens at its top, shows a source from its heading, and never scrolls its host", async (t) => {
  const page = await hostPage(t, repository());
  await page.setViewportSize({ width: 320, height: 500 });
  await page.evaluate("document.body.style.paddingTop = '1000px'");
  await addPanel(page, 400);
  await page.getByRole("treeitem").first().waitFor();
  const frame = page.locator(".frame");
  assert.deepEqual(await frame.evaluate((frame) => [frame.scrollTop, scrollY]), [0, 0]);

  await page.locator(".source").last().click();
  const heading = await page.getByRole("button", { name: "Close the detail" }).boundingBox();
  const { y, height } = await frame.boundingBox();
  assert.ok(y <= heading.y && heading.y < y + height);
});

test("after a change, it is not ready until a scan succeeds, and says when one fails", async (t) => {
  const page = await hostPage(t, repository());
  await addPanel(page);
  await page.evaluate(() => {
    panel.addEventListener("inforce-error", ({ detail }) => heard.errors.push(detail));
    files.list = () => Promise.reject(new Error("offline"));
    panel.filesChanged([]);
  });
  await page.getByRole("alert").getByText("cannot be listed").waitFor();
  assert.deepEqual(await page.evaluate("[heard.audits.at(-1).ready, heard.errors.length]"), [false, 1]);

  await page.evaluate("files.list = list; 0");
  await page.getByRole("button", { name: "Check again" }).click();
  await until(() => page.evaluate("heard.audits.at(-1).ready"));
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("files replace a summary, and what is no project is refused", async (t) => {
  const page = await hostPage(t, repository());
  await addPanel(page);
  await page.evaluate((link) => panel.openText(link), inforce("link", folder({ "AGENTS.md": "Other.\n" })));
  await page
    .getByText(/snapshot at/i)
    .first()
    .waitFor();
  await assert.rejects(page.evaluate("panel.openFiles(null)"), /`list` and `read`/);
  await page.evaluate("panel.openFiles(files)");
  await until(() => page.evaluate("heard.audits.at(-1).ready"));
  await row(page, "CLAUDE.md").waitFor();
});

test("the API runs in a browser too", async (t) => {
  const root = repository();
  const page = await hostPage(t, root);
  const digest = await page.evaluate(
    async () => (await (await import("./lib/index.js")).summarize(files)).digest,
  );
  assert.equal(digest, JSON.parse(inforce("scan", root)).digest);
});

test("a wasm that does not load is reported", async (t) => {
  const page = await hostPage(t, repository());
  await page.route("**/inforce.wasm", (route) => route.fulfill({ status: 404 }));
  await page.evaluate(
    "import('./lib/panel.js').then(({ InforcePanel }) => document.body.append(new InforcePanel()))",
  );
  await page.getByText("could not load its WebAssembly").waitFor();
});
