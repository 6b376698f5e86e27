import assert from "node:assert/strict";
import { test } from "node:test";
import { file, git, repository, write } from "../browser/project.mjs";
import { openWorkbench } from "./workbench.mjs";

const RULE = ".claude/rules/react.md";
const IN_THE_BROWSER = { "remote.extensionKind": { "inforce.inforce": ["web"] } };

for (const [host, settings] of [
  ["the browser's", IN_THE_BROWSER],
  ["the server's", {}],
]) {
  test(`in ${host} extension host, the panel follows the editor and its edits`, async (t) => {
    const root = repository();
    git(root, "gc", "--quiet", "--prune=now");
    // Only a host with a disk can read a link that git does not know, which tells the two apart.
    write(root, { "shared-rules/untracked.md": "-> ../web/AGENTS.md" });
    const ide = await openWorkbench(t, root, settings);
    const { page, panel } = ide;
    await page.getByText("Restricted Mode").first().waitFor();
    await ide.status.waitFor();
    const known = new Set(page.workers());
    await ide.status.click();
    await ide
      .row(/^At launch/, "CLAUDE.md")
      .getByText(".agents/guide.md")
      .first()
      .waitFor();
    await ide.status.getByText(/Claude Code: \d+ tokens/).waitFor();
    assert.ok(page.workers().some((worker) => worker.url().startsWith("blob:") && !known.has(worker)));
    const readsLinks = ide.row(/^At launch/, "web/AGENTS.md");
    if (settings === IN_THE_BROWSER) assert.equal(await readsLinks.count(), 0);
    else await readsLinks.waitFor();

    await ide.open("web/src/App.tsx");
    await ide.row(/^After reading/, RULE).click();
    await panel
      .getByRole("region", { name: "Detail" })
      .getByRole("button", { name: /^Open$/ })
      .click();
    await ide.editor("shared-rules/react.md").waitFor();
    await panel.getByRole("button", { name: "Close the detail" }).click();
    await ide
      .row(/^At launch/, "CLAUDE.md")
      .first()
      .waitFor();
    await ide.editor("shared-rules/react.md").click();
    await ide.row(/^After reading/, RULE).waitFor({ state: "detached" });

    const before = await ide.status.innerText();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText("Keep every component small, wherever it is.\n");
    await panel.locator(".source", { hasText: RULE }).getByText("unsaved").waitFor();
    assert.equal(await ide.row(/^At launch/, RULE).count(), 0);
    await page.keyboard.press("ControlOrMeta+S");
    await ide.row(/^At launch/, RULE).waitFor();
    await panel.getByText("unsaved").waitFor({ state: "detached" });
    await ide.status.filter({ hasNotText: before.trim() }).waitFor();

    write(root, { "shared-rules/new.md": "Test first.\n" });
    await ide.row(/^At launch/, ".claude/rules/new.md").waitFor();

    await ide.command("Focus on Problems View");
    await page.locator(".markers-panel .monaco-list-row", { hasText: "Codex stops reading" }).click();
    await ide.editor("api/AGENTS.md").waitFor();
    await page.getByText(/^Ln 32\d, /).waitFor();
  });
}

test("in a workspace with two roots, the panel follows the editor's root, and the theme", async (t) => {
  const other = repository({
    "CLAUDE.md": "Hello.\n",
    ".claude/rules/other.md": "Be kind.\n",
    "only-here.txt": "",
  });
  const folders = [repository(), other].map((path, position) => ({ path, name: `root${position}` }));
  const ide = await openWorkbench(t, file("two.code-workspace", JSON.stringify({ folders })), IN_THE_BROWSER);
  await ide.status.click();
  await ide.row(/^At launch/, ".claude/rules/brief.md").waitFor();
  await ide.open("only-here.txt");
  await ide.row(/^At launch/, ".claude/rules/other.md").waitFor();
  assert.equal(await ide.row(/^At launch/, ".claude/rules/brief.md").count(), 0);

  await ide.panel.locator(".inforce[data-theme=light]").waitFor();
  await ide.command("Toggle between Light/Dark Themes");
  await ide.panel.locator(".inforce[data-theme=dark]").waitFor();
});

test("in a virtual workspace, a new file is audited once it is saved", async (t) => {
  // VS Code keeps the files of this scheme in the browser's memory.
  const workspace = file(
    "memory.code-workspace",
    JSON.stringify({ folders: [{ uri: "tmp:/", name: "memory" }] }),
  );
  const ide = await openWorkbench(t, workspace, IN_THE_BROWSER);
  await ide.page.locator(".explorer-folders-view").dblclick({ position: { x: 100, y: 300 } });
  await ide.page.locator(".explorer-folders-view input").fill("CLAUDE.md");
  await ide.page.keyboard.press("Enter");
  await ide.status.click();
  await ide.editor("CLAUDE.md").click();
  await ide.page.keyboard.insertText("Be brief.\n");
  await ide.page.keyboard.press("ControlOrMeta+S");
  await ide.row(/^At launch/, "CLAUDE.md").waitFor();
  await ide.status.getByText(/Claude Code: [1-9]/).waitFor();
});
