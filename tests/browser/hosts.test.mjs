// Every way of giving the page a project leads to the CLI's summary.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drop } from "./chromium.mjs";
import { content, file, folder, git, inforce, newPath, repository, SHOP, write } from "./project.mjs";
import { download, dropped, paths, press, sees, settled, show, site, visit } from "./viewer.mjs";

const LAUNCH = ["CLAUDE.md", ".claude/rules/always.md", ".claude/rules/brief.md"];

async function agreesWithCli(page, root, ...flags) {
  assert.deepEqual(content(await download(page)), content(inforce("scan", root, ...flags)));
}

const VARIANTS = {
  "loose link blobs, index version 2": [["update-index", "--index-version=2"]],
  "index version 3": [["update-index", "--skip-worktree", "web/src/App.tsx"]],
  "index version 4": [["update-index", "--index-version=4"]],
  "packed link blobs": [["gc", "--quiet", "--prune=now"]],
};
for (const [name, commands] of Object.entries(VARIANTS)) {
  test(`a dropped repository: ${name}`, async (t) => {
    const root = write(repository(), {
      "new/AGENTS.md": "Untracked.\n",
      "node_modules/x/AGENTS.md": "Ignored.\n",
    });
    for (const command of commands) git(root, ...command);
    const page = await dropped(t, root);
    assert.deepEqual(await paths(page, /^At launch/), LAUNCH);
    await sees(page, "Ready: current");
    await agreesWithCli(page, root);
  });
}

test("a summary leaves local files out until they are asked for", async (t) => {
  const root = write(repository(), { "CLAUDE.local.md": "Mine.\n" });
  const page = await dropped(t, root);
  assert.ok((await paths(page, /^At launch/)).includes("CLAUDE.local.md"));
  await agreesWithCli(page, root);
  await page.getByLabel("Share local files").check();
  await agreesWithCli(page, root, "--local");
});

test("a zip from git archive", async (t) => {
  const [root, zip] = [repository(), newPath("shop.zip")];
  git(root, "archive", "--prefix=shop-main/", `--output=${zip}`, "HEAD");
  await agreesWithCli(await dropped(t, zip), root);
});

test("a damaged zip says so", async (t) => {
  const page = await visit(t);
  await drop(page, file("bad.zip", "PK\x03\x04 and no more"));
  await sees(page.getByRole("alert"), "This zip cannot be read");
});

test("without an index in reach, the chain says that links are not visible", async (t) => {
  const worktree = newPath("worktree");
  git(repository(), "worktree", "add", "--quiet", worktree);
  for (const root of [worktree, folder(SHOP)]) {
    const page = await dropped(t, root);
    await sees(page.locator(".total"), "links not visible");
    await sees(page.locator(".verdict"), "Withheld");
  }
});

test("a folder input's list is corrected by the index", async (t) => {
  const root = repository();
  const page = await visit(t, {
    prepare: (page) => page.addInitScript("window.showDirectoryPicker = undefined"),
  });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose a folder")]);
  await chooser.setFiles(root);
  await settled(page);
  assert.deepEqual(await paths(page, /^At launch/), LAUNCH);
});

test("a folder's handle, as the directory picker gives it", async (t) => {
  const root = repository();
  const page = await visit(t);
  // No test can work the native dialog, so a drop supplies the handle.
  await page.evaluate(() => {
    const keep = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      const handle = event.dataTransfer.items[0].getAsFileSystemHandle();
      window.showDirectoryPicker = () => handle;
    };
    addEventListener("drop", keep, { capture: true });
  });
  await drop(page, root);
  await press(page, "Choose a folder");
  await settled(page);
  await agreesWithCli(page, root);
});

/** Runs in the page: a file that says "hold" is not read until `release()`. */
function hold() {
  const { arrayBuffer } = Blob.prototype;
  const released = new Promise((release) => Object.assign(window, { release }));
  Blob.prototype.arrayBuffer = async function () {
    if ((await this.text()) === "hold") await released;
    return arrayBuffer.call(this);
  };
}

test("the index is shown first, and a scan can be cancelled and resumed", async (t) => {
  const root = write(repository(), { "untracked/AGENTS.md": "New.\n", "untracked/.gitignore": "hold" });
  // Only the walk reads that ignore file, so holding it back stops the scan half-way.
  const page = await visit(t, { prepare: (page) => page.addInitScript(hold) });
  await drop(page, root);
  await sees(page, "Still looking for untracked files");
  await sees(page, /Scanning: \d+ paths/);
  assert.deepEqual(await paths(page, /^At launch/), LAUNCH);
  assert.ok(await page.getByRole("button", { name: "Download summary" }).isDisabled());
  assert.equal(page.workers().length, 1);
  await press(page, "Cancel");
  await sees(page, "The scan was stopped");
  await page.evaluate("release()");
  await press(page, "Scan again");
  await page.getByRole("treeitem", { name: "untracked" }).waitFor();
  await agreesWithCli(page, root);
});

/** Runs in the page: the worker gets no job while `window.isHeld`. */
function holdJobs() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, transfer) {
    if (!(window.isHeld && message.type === "run")) postMessage.call(this, message, transfer);
  };
}

test("cancelling a what-if switches it off again", async (t) => {
  const page = await dropped(t, repository(), { prepare: (page) => page.addInitScript(holdJobs) });
  await page.evaluate("window.isHeld = true");
  await page.locator(".what-if summary").click();
  await page.getByLabel("A Windows checkout").check();
  await sees(page, "Working it out");
  await press(page, "Cancel");
  await page.getByText("What if: a Windows checkout").waitFor({ state: "detached" });
  assert.equal(await page.getByLabel("A Windows checkout").isChecked(), false);
});

test("a worker that dies is reported", async (t) => {
  const page = await dropped(t, repository(), { prepare: (page) => page.addInitScript(holdJobs) });
  await page.evaluate("window.isHeld = true");
  await press(page, "Copy link");
  await page.workers()[0].evaluate("void Promise.reject(new RangeError('no memory'))");
  await sees(page.getByRole("alert"), "no memory");
  page.errors = [];
});

test("a new file in an agent's own folder is noticed", async (t) => {
  const root = repository();
  const page = await dropped(t, root);
  write(root, { ".claude/skills/new/SKILL.md": "---\nname: new\ndescription: New.\n---\nHi\n" });
  await sees(page, ".claude/skills/new/SKILL.md (added)");
});

test("a large project shows its root's chain before any other source is read", async (t) => {
  const many = Object.fromEntries(Array.from({ length: 5100 }, (_, number) => [`src/f${number}.ts`, ""]));
  const root = repository({ ...SHOP, ...many, "web/AGENTS.md": "hold" });
  const page = await visit(t, { prepare: (page) => page.addInitScript(hold) });
  await drop(page, root);
  await sees(page, "Still looking for untracked files");
  assert.deepEqual(await paths(page, /^At launch/), LAUNCH);
  await page.evaluate("release()");
  await page.getByRole("treeitem", { name: "web" }).waitFor();
  await agreesWithCli(page, root);
});

test("after loading, the page makes no request and changes no file", async (t) => {
  const root = repository();
  const stamps = () =>
    readdirSync(root, { recursive: true }).map((name) => [name, statSync(join(root, name)).mtimeMs]);
  const [before, requestsBefore] = [stamps(), site.requests.length];
  const page = await visit(t);
  assert.equal(site.requests.slice(requestsBefore).filter((path) => path.endsWith(".wasm")).length, 1);
  const [served, asked] = [site.requests.length, []];
  page.context().on("request", (request) => asked.push(request.url()));
  await press(page, "A monorepo");
  await settled(page);
  await drop(page, root);
  await sees(page.locator(".project"), "shop");
  await settled(page);
  for (const view of ["Overview", "Findings", "What the model sees", "Budget"]) await show(page, view);
  await download(page);
  assert.deepEqual([asked, site.requests.slice(served)], [[], []]);
  assert.deepEqual(stamps(), before);
});
