// The postMessage protocol, between pages of different origins.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repository, write } from "../browser/project.mjs";
import { hostPage, origin, row, until } from "./host.mjs";

const message = (fields) => ({ protocol: "inforce", version: 1, ...fields });
const tree = (name) =>
  message({ type: "open-text", text: JSON.stringify({ files: { [name]: "Hello.\n" } }) });

async function connected(t, root) {
  const page = await hostPage(t, root);
  await page.evaluate(
    async (url) => {
      const { connectFrame } = await import("./lib/remote.js");
      const frame = Object.assign(document.createElement("iframe"), { width: 1200, height: 800 });
      window.panel = connectFrame(document.body.appendChild(frame), url, {
        onAudit: (audit) => heard.audits.push(audit),
        onOpen: (place) => heard.opened.push(place),
        onError: (error) => heard.errors.push(error),
      });
      files.watch = (changed) => {
        window.report = changed;
        return () => delete window.report;
      };
      panel.openFiles(files);
      panel.setActiveFile("web/src/App.tsx");
    },
    `${await origin(t)}/lib/frame.html`,
  );
  await until(() => page.evaluate("heard.audits.at(-1)?.ready"));
  return [page, page.frames()[1]];
}

/** A frame without `connectFrame`. All that the page hears is in `heard.messages`. */
async function addFrame(page, url) {
  await page.evaluate((src) => {
    heard.messages = [];
    addEventListener("message", ({ data }) => heard.messages.push(data));
    return new Promise((onload) =>
      document.body.append(Object.assign(document.createElement("iframe"), { src, onload })),
    );
  }, url);
  return page.frames().at(-1);
}

/** Messages between two windows keep their order, so when a marker is through, so is all before it. */
async function post(from, target, to, ...messages) {
  await to.evaluate(() => {
    window.marked = false;
    addEventListener("message", ({ data }) => data === "marker" && Object.assign(window, { marked: true }));
  });
  await from.evaluate(
    `for (const each of ${JSON.stringify([...messages, "marker"])}) ${target}.postMessage(each, "*")`,
  );
  await until(() => to.evaluate("marked"));
}

test("a panel of another origin audits the host's files, and catches up after a reload", async (t) => {
  const root = repository();
  const [page, frame] = await connected(t, root);
  await row(frame.getByRole("group", { name: /^After reading/ }), ".claude/rules/react.md").click();
  await frame
    .getByRole("region", { name: "Detail" })
    .getByRole("button", { name: /^Open$/ })
    .click();
  await until(() => page.evaluate("heard.opened[0]?.path === 'shared-rules/react.md'"));
  write(root, { "shared-rules/new.md": "Test first.\n" });
  await page.evaluate("panel.filesChanged(['shared-rules/new.md'])");
  await row(frame, ".claude/rules/new.md").waitFor();
  write(root, { "shared-rules/watched.md": "Review next.\n" });
  await page.evaluate("report(['shared-rules/watched.md'])");
  await row(frame, ".claude/rules/watched.md").waitFor();

  await frame.goto(frame.url());
  await row(frame.getByRole("group", { name: /^After reading/ }), ".claude/rules/react.md").waitFor();
  assert.equal(await page.evaluate("panel.disconnect(); typeof report"), "undefined");
});

test("the host answers only its own frame, at its origin, inside the project", async (t) => {
  const [page, frame] = await connected(t, repository());
  const read = (...paths) =>
    message({ type: "requests", id: 0, project: 1, requests: paths.map((path) => ({ call: "read", path })) });
  page.asked.length = 0;
  await post(frame, "parent", page, read("../x", "/x", "a\\..\\..\\x", "web/AGENTS.md"));
  await post(await addFrame(page, new URL(frame.url()).origin), "parent", page, read("by-a-sibling"));
  await frame.goto(await origin(t));
  await post(frame, "parent", page, read("by-another-origin"));

  await page.evaluate("list('web')");
  assert.deepEqual(page.asked, ["web/AGENTS.md", "web"]);
});

test("a frame that was set up for another origin neither hears nor speaks", async (t) => {
  const page = await hostPage(t, repository());
  const frame = await addFrame(page, `${await origin(t)}/lib/frame.html?origin=${await origin(t)}`);
  await frame.locator(".inforce").waitFor();
  await frame.evaluate(
    "document.querySelector('inforce-panel').openText = () => { window.obeyed = true; }; 0",
  );
  await post(page, "frames[0]", frame, message({ type: "hello" }), tree("AGENTS.md"));
  await post(frame, "parent", page);
  assert.equal(await frame.evaluate("window.obeyed"), undefined);
  assert.deepEqual(await page.evaluate("heard.messages"), ["marker"]);
  page.errors = page.errors.filter((error) => !error.includes("target origin"));
});

test("the bare protocol works, and another version is refused by name", async (t) => {
  const page = await hostPage(t, repository());
  const frame = await addFrame(
    page,
    `${await origin(t)}/lib/frame.html?origin=${new URL(page.url()).origin}`,
  );
  await post(page, "frames[0]", frame, { ...tree("GEMINI.md"), version: 2 }, tree("AGENTS.md"));
  await until(() => page.evaluate("heard.messages.some(({ type }) => type === 'audit')"));
  const [ready, refusal] = await page.evaluate("heard.messages");
  assert.deepEqual([ready.type, ready.version, refusal.type], ["ready", 1, "error"]);
  assert.match(refusal.message, /version 2/);
  await row(frame, "AGENTS.md").waitFor({ state: "attached" });
});

test("a wildcard is not an origin", async (t) => {
  const page = await hostPage(t, repository());
  const frame = await addFrame(page, `${await origin(t)}/lib/frame.html?origin=*`);
  await frame.getByText("one exact origin").waitFor();
});
