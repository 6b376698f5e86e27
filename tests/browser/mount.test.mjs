// The viewer as an embedder mounts it: in a shadow root, on the simplest files that it accepts.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { git, repository, write } from "./project.mjs";
import { paths, press, sees, settled, visit } from "./viewer.mjs";

async function mounted(t, root) {
  const page = await visit(t);
  const kind = (entry) => (entry.isDirectory() ? "folder" : "file");
  await page.exposeFunction("list", (folder) =>
    readdirSync(join(root, folder), { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      kind: kind(entry),
    })),
  );
  await page.exposeFunction("read", (path) => [...readFileSync(join(root, path))]);
  await page.evaluate(async () => {
    const { default: init, mount } = await import("./inforce-web.js");
    await init();
    const host = document.createElement("div");
    document.body.replaceChildren(host);
    const shadow = host.attachShadow({ mode: "open" });
    shadow.innerHTML = '<link rel="stylesheet" href="style.css"><div></div>';
    const heard = { audits: [], opened: [], entries: history.length };
    const viewer = mount(shadow.lastChild, {
      embedded: true,
      onAudit: (audit) => heard.audits.push(audit),
      onOpen: (path, line) => heard.opened.push([path, line]),
    });
    // It ignores ranges, and shows links as files.
    viewer.openFiles({ list: window.list, read: async (path) => new Uint8Array(await window.read(path)) });
    Object.assign(window, { viewer, heard });
  });
  await settled(page);
  return page;
}

test("list and read are enough, even with links in a pack", async (t) => {
  const root = repository();
  git(root, "gc", "--quiet", "--prune=now");
  const page = await mounted(t, root);
  await sees(page, "A link to .agents/guide.md");
  const { agent, ready, launchTokens, findings } = await page.evaluate("heard.audits.at(-1)");
  assert.deepEqual([agent, ready, launchTokens > 0], ["claude", true, true]);
  assert.equal(findings.find(({ id }) => id === "cut").locations[0].path, "api/AGENTS.md");
});

test("it follows its embedder, and leaves history alone", async (t) => {
  const root = repository();
  const page = await mounted(t, root);
  await page.evaluate(
    "viewer.setActiveFile('web/src/App.tsx'); viewer.setUnsaved(['shared-rules/react.md'])",
  );
  await sees(page.locator(".source", { hasText: ".claude/rules/react.md" }), "unsaved");
  await page.evaluate("viewer.setTheme('dark')");
  assert.equal(await page.locator(".inforce").evaluate((app) => getComputedStyle(app).colorScheme), "dark");
  await page.locator(".source", { hasText: ".claude/rules/react.md" }).click();
  await press(page.getByRole("region", { name: "Detail" }), /^Open$/);
  assert.deepEqual(await page.evaluate("heard.opened"), [["shared-rules/react.md", 1]]);

  write(root, { "shared-rules/react.md": "Now always on.\n" });
  await page.evaluate("heard.audits.length = 0; viewer.filesChanged(['shared-rules/react.md'])");
  await sees(page, "Now always on.");
  assert.ok((await paths(page, /^At launch/)).includes(".claude/rules/react.md"));
  assert.deepEqual(await page.evaluate("heard.audits.map(({ ready }) => ready)"), [false, true]);

  assert.ok(await page.evaluate("history.length === heard.entries && !location.hash"));
  await page.evaluate("viewer.destroy()");
  await page.locator(".inforce").waitFor({ state: "detached" });
});
