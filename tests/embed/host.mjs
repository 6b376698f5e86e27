// A page that embeds the npm package, under a strict policy, over a project on disk.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { launch } from "../browser/chromium.mjs";
import { CHECKOUT, folder } from "../browser/project.mjs";
import { serve } from "../browser/serve.mjs";

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; frame-src http://127.0.0.1:*";

const pages = folder({
  "index.html": '<!doctype html><html lang="en"><title>Host</title><p class="path tabs">Host</p>',
  "loud.css": `html { font-size: 40px; }
    * { color: red !important; font: italic 30px serif !important; letter-spacing: 9px; text-transform: uppercase; }
    body { --ink: red; --gutter: 90px; } .source, button { display: none; }`,
});
cpSync(join(CHECKOUT, "target/embed/npm/lib"), join(pages, "lib"), { recursive: true });

const browser = await launch();
after(() => browser.close());

/** The same files, at an origin of their own. */
export async function origin(t) {
  const server = await serve(pages, { policy: POLICY });
  t.after(server.close);
  return new URL(server.url).origin;
}

/** The test fails if the page reports an error, as it does for anything that its policy refuses. */
export async function visit(t, url) {
  const page = await browser.newPage({ viewport: { width: 1300, height: 900 } });
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(
      page.errors.filter((error) => !/404|favicon/.test(error)),
      [],
    );
  });
  await page.goto(url);
  return page;
}

/** Gives the page `files` for `root`, and collects in `page.asked` the paths that it asks for. */
export async function hostPage(t, root) {
  const page = await visit(t, await origin(t));
  page.asked = [];
  const locate = (path) => page.asked.push(path) && join(root, path);
  const listed = (entry) => ({ name: entry.name, kind: entry.isDirectory() ? "folder" : "file" });
  await page.exposeFunction("list", (path) => readdirSync(locate(path), { withFileTypes: true }).map(listed));
  await page.exposeFunction("read", (path) => [...readFileSync(locate(path))]);
  await page.evaluate(() => {
    window.files = { list, read: async (path) => new Uint8Array(await read(path)) };
    window.heard = { audits: [], opened: [], errors: [] };
  });
  return page;
}

export const row = (within, path) => within.locator(".source", { hasText: path }).first();

/** Polls from outside, since the page's policy forbids evaluating a string inside it. */
export async function until(probe) {
  for (let tries = 0; tries < 600; tries++) {
    if (await probe()) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.fail(`never true: ${probe}`);
}
