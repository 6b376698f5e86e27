// The wasm API in Node, and the viewer and the panel in Chromium.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { drop, launch } from "../browser/chromium.mjs";
import { CHECKOUT } from "../browser/project.mjs";
import { serve } from "../browser/serve.mjs";
import { median, medians, report, timed } from "./measure.mjs";

const SITE = join(CHECKOUT, "dist");
const PACKAGE = join(CHECKOUT, "target/embed/npm/lib");
const PAGE_RUNS = 5;

export function measureSite() {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map((file) => brotliCompressSync(readFileSync(join(file.parentPath, file.name))).length);
  report("The site", { "every file, with Brotli, KB": sizes.reduce((a, b) => a + b) / 1000 });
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

/** Runs in the page. From `began`, notes the frame with the first chain, the end, and the longest task. */
function watch() {
  const figures = { longest: 0 };
  new PerformanceObserver((tasks) => {
    figures.longest = Math.max(figures.longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  addEventListener("drop", () => Object.assign(window, { began: performance.now() }), true);
  window.watched = new Promise((resolve) => {
    const look = () => {
      const root = document.querySelector("inforce-panel")?.shadowRoot ?? document;
      if (root.querySelector(".total")) figures.first ??= performance.now() - window.began;
      if (figures.first && root.querySelector("[data-busy=false]")) {
        figures.complete = performance.now() - window.began;
        setTimeout(() => resolve(figures), 200);
      } else requestAnimationFrame(() => setTimeout(look));
    };
    look();
  });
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
function timeClick(page, selector, position) {
  const click = async ([selector, position]) => {
    await new Promise((resolve) => setTimeout(resolve, 150));
    const all = document.querySelectorAll(selector);
    const start = performance.now();
    all[position % all.length]?.click();
    await scheduler.yield();
    document.body.getBoundingClientRect();
    return performance.now() - start;
  };
  return page.evaluate(click, [selector, position]);
}

async function timeChanges(page) {
  const times = { agent: [], folder: [], file: [] };
  for (let turn = 1; turn <= 7; turn++) {
    times.agent.push(await timeClick(page, ".agent", turn));
    times.folder.push(await timeClick(page, "[role=treeitem]", turn));
    await page.getByRole("combobox", { name: "File", exact: true }).fill("aeiosrt"[turn - 1]);
    await page.getByRole("option").first().waitFor();
    times.file.push(await timeClick(page, "[role=option]", turn));
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [`changing ${name}`, median(values)]));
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
      listed.push(...entries.map(({ name, isDirectory }) => ({ name, kind: isDirectory ? "folder" : "file" })));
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
    panel.openFiles({ list: (path) => list(top, path), read: (path) => read(top, path) });
  };
  addEventListener("drop", onDrop, true);
}

export async function timePages(root) {
  const [browser, site, library] = await Promise.all([launch(), serve(SITE), serve(PACKAGE, { policy: "" })]);
  const dropped = async (url, prepare, result) => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.route(library.url, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
    await page.goto(url);
    for (const script of prepare) await page.evaluate(script);
    await page.locator(".inforce").waitFor();
    await page.waitForTimeout(500);
    await drop(page, root);
    const figures = await result(page);
    await page.close();
    return figures;
  };
  const watched = (page) => page.evaluate(() => window.watched);
  const [viewer, panel, walk] = [[], [], []];
  for (let run = 0; run < PAGE_RUNS; run++) {
    viewer.push(await dropped(site.url, [watch], watched));
    walk.push(await dropped(site.url, [walkPlainly], (page) => page.evaluate(() => window.walked)));
    panel.push(await dropped(library.url, [watch, feedPanel], watched));
  }
  const changes = await dropped(site.url, [watch], (page) => watched(page).then(() => timeChanges(page)));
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
