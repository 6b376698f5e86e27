// The wasm API in Node, and the viewer and the panel in Chromium.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { drop, launch } from "../browser/chromium.mjs";
import { CHECKOUT } from "../browser/project.mjs";
import { serve } from "../browser/serve.mjs";
import { median, medians, report, timed } from "./measure.mjs";

const SITE = join(CHECKOUT, "dist");
const PACKAGE = join(CHECKOUT, "target/embed/npm/lib");
const PAGE_RUNS = Number(process.env.RUNS ?? 5);

/** Counts what the page really asks for, and each file once, as a cache would. */
export async function measureSite() {
  const [browser, site] = await Promise.all([launch(), serve(SITE)]);
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.locator(".inforce").waitFor();
  await browser.close();
  site.close();
  const names = [...new Set(site.requests)].map((path) => path.slice(1) || "index.html");
  const sizes = names.map((name) => [name, brotliCompressSync(readFileSync(join(SITE, name))).length / 1000]);
  const all = sizes.reduce((sum, [, size]) => sum + size, 0);
  report("The first screen, with Brotli, KB", { ...Object.fromEntries(sizes), all });
}

export async function timeApi(root) {
  const { diff, folder, resolve, summarize, verify } = await import(join(PACKAGE, "node.js"));
  const summary = await summarize(folder(root));
  const tasks = {
    summarize: timed(() => summarize(folder(root))),
    resolve: timed(() => resolve(folder(root), { agent: "claude" })),
    "resolve from a summary": timed(() => resolve(summary, { agent: "claude" })),
    verify: timed(() => verify(summary, folder(root))),
    diff: timed(() => diff(summary, folder(root))),
  };
  report(`${root}: wasm API in Node, ms`, await medians(tasks, PAGE_RUNS));
}

/** Runs in the page. From the drop, notes the frame with the first chain, the end, and the longest task. */
function watch() {
  const root = document.querySelector("inforce-panel")?.shadowRoot ?? document;
  const shown = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!root.querySelector(selector)) return;
        observer.disconnect();
        // A task that is queued in a frame runs once that frame is painted.
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(root, { subtree: true, childList: true, attributeFilter: ["data-busy"] });
    });
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const dropped = new Promise((resolve) => addEventListener("drop", () => resolve(performance.now()), true));
  window.watched = Promise.all([dropped, shown(".total"), shown("[data-busy=false] .total")]).then(
    async ([began, first, complete]) => {
      await new Promise((resolve) => setTimeout(resolve, 200));
      const during = tasks.filter((task) => task.startTime + task.duration > began);
      const longest = Math.max(0, ...during.map((task) => task.duration));
      return { first: first - began, complete: complete - began, longest };
    },
  );
}

/** Runs in the page: what any script would do with a drop, listing folders concurrently. */
function walkPlainly() {
  const walk = async (folder) => {
    const [reader, below] = [folder.createReader(), []];
    for (;;) {
      const entries = await new Promise((resolve) => reader.readEntries(resolve));
      if (entries.length === 0) return Promise.all(below);
      below.push(...entries.filter((entry) => entry.isDirectory && entry.name !== ".git").map(walk));
    }
  };
  window.walked = new Promise((resolve) => {
    const onDrop = async (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      const start = performance.now();
      await walk(event.dataTransfer.items[0].webkitGetAsEntry());
      resolve(performance.now() - start);
    };
    addEventListener("drop", onDrop, true);
  });
}

/** From a click until the new chain is laid out. */
function timeClick(target) {
  return target.evaluate(async (element) => {
    await new Promise((resolve) => setTimeout(resolve, 150));
    if (!element.isConnected) throw new Error("the target of a click is gone");
    const start = performance.now();
    element.click();
    await scheduler.yield();
    document.body.getBoundingClientRect();
    return performance.now() - start;
  });
}

/** Agents differ widely, so each has its own median, and the slowest agent's is the figure. */
async function timeChanges(page) {
  const [agents, folders] = [page.locator(".agent"), page.getByRole("treeitem")];
  const next = async (all, turn) => all.nth(turn % (await all.count()));
  const count = await agents.count();
  const times = Array.from({ length: count }, () => ({ agent: [], folder: [], file: [] }));
  for (let round = 0; round < 5; round++) {
    for (let turn = 1; turn <= count; turn++) {
      const { agent, folder, file } = times[turn % count];
      // At the root, where the most sources are within reach.
      agent.push(await timeClick(agents.nth(turn % count)));
      await page.getByRole("combobox", { name: "File", exact: true }).fill("aeiosrt"[(round + turn) % 7]);
      await page.waitForTimeout(300);
      file.push(await timeClick(await next(page.getByRole("listbox").getByRole("option"), turn)));
      if ((await folders.count()) < 2) continue;
      folder.push(await timeClick(folders.nth(1)), await timeClick(folders.first()));
    }
  }
  const slowest = (name) => Math.max(...times.map((own) => median(own[name]) ?? Number.NaN));
  return Object.fromEntries(
    ["agent", "folder", "file"].map((name) => [`changing ${name}, slowest agent`, slowest(name)]),
  );
}

/** The panel's host reads the same drop, as an IDE would read its workspace. */
async function feedPanel() {
  await import("./panel.js");
  const panel = document.body.appendChild(document.createElement("inforce-panel"));
  panel.style.height = "800px";
  const open = (top, how, path) => new Promise((resolve, reject) => top[how](path, {}, resolve, reject));
  const list = async (top, path) => {
    const [reader, listed] = [(await open(top, "getDirectory", path)).createReader(), []];
    for (;;) {
      const entries = await new Promise((resolve) => reader.readEntries(resolve));
      if (entries.length === 0) return listed;
      listed.push(
        ...entries.map(({ name, isDirectory }) => ({ name, kind: isDirectory ? "folder" : "file" })),
      );
    }
  };
  const read = async (top, path) => {
    const entry = await open(top, "getFile", path);
    return (await new Promise((resolve, reject) => entry.file(resolve, reject))).bytes();
  };
  addEventListener("dragover", (event) => event.preventDefault(), true);
  const onDrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    const top = event.dataTransfer.items[0].webkitGetAsEntry();
    panel.openFiles({ links: "hidden", list: (path) => list(top, path), read: (path) => read(top, path) });
  };
  addEventListener("drop", onDrop, true);
}

export async function timePages(root) {
  const [browser, site, library] = await Promise.all([launch(), serve(SITE), serve(PACKAGE, { policy: "" })]);
  const dropped = async (url, prepare, result) => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.route(library.url, (route) =>
      route.fulfill({ contentType: "text/html", body: "<!doctype html>" }),
    );
    await page.goto(url);
    if (url === library.url) await page.evaluate(feedPanel);
    await page.locator(".inforce").waitFor();
    await page.evaluate(prepare);
    await page.waitForTimeout(500);
    await drop(page, root);
    const figures = await result(page);
    await page.close();
    return figures;
  };
  const watched = (page) => page.evaluate(() => window.watched);
  const [viewer, panel, walk] = [[], [], []];
  for (let run = 0; run < PAGE_RUNS; run++) {
    viewer.push(await dropped(site.url, watch, watched));
    walk.push(await dropped(site.url, walkPlainly, (page) => page.evaluate(() => window.walked)));
    panel.push(await dropped(library.url, watch, watched));
  }
  const changes = await dropped(site.url, watch, (page) => watched(page).then(() => timeChanges(page)));
  const of = (runs, key) => median(runs.map((figures) => figures[key]));
  report(`${root}: Chromium, ms`, {
    "viewer: drop to first chain": of(viewer, "first"),
    "viewer: drop to complete": of(viewer, "complete"),
    "viewer: longest task (0 is under 50)": of(viewer, "longest"),
    "plain JavaScript walk": median(walk),
    "walk / first chain": median(walk) / of(viewer, "first"),
    ...changes,
    "panel: first chain": of(panel, "first"),
    "panel: complete": of(panel, "complete"),
    "panel: longest task (0 is under 50)": of(panel, "longest"),
  });
  await browser.close();
  site.close();
  library.close();
}
