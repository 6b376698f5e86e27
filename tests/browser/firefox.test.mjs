// The system's Firefox. Playwright needs a build of its own, so Puppeteer drives this one.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { CHECKOUT, inforce, repository } from "./project.mjs";
import { serve } from "./serve.mjs";

const LAUNCH = ["CLAUDE.md", ".claude/rules/always.md", ".claude/rules/brief.md"];

test("Firefox loads the page, opens a link and audits a folder", async (t) => {
  const root = repository();
  const site = await serve(join(CHECKOUT, "dist"));
  t.after(site.close);
  const found = () => execSync("command -v firefox-esr || command -v firefox", { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? found(),
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const atLaunch = () =>
    page.$$eval('[aria-label="At launch"] .path', (paths) => paths.map((path) => path.textContent));

  await page.goto(inforce("link", root, "--viewer", site.url).trim());
  await page.waitForSelector("::-p-text(not checked)");
  assert.deepEqual(await atLaunch(), LAUNCH);

  // Firefox's WebDriver cannot choose a folder. The input gets the list that following links would give.
  const names = execSync("find -L . -type f", { cwd: root, encoding: "utf8" }).trim().split("\n");
  const files = names.map((name) => [`shop${name.slice(1)}`, readFileSync(join(root, name), "base64")]);
  await page.evaluate((files) => {
    const file = ([value, base64]) =>
      Object.defineProperty(new File([Uint8Array.fromBase64(base64)], value), "webkitRelativePath", {
        value,
      });
    HTMLInputElement.prototype.click = function () {
      Object.defineProperty(this, "files", { value: files.map(file) }).dispatchEvent(new Event("change"));
    };
  }, files);
  await page.locator("button::-p-text(Open…)").click();
  await page.locator("button::-p-text(Choose a folder)").click();
  await page.waitForSelector("::-p-text(Ready: current)");
  await page.waitForSelector("::-p-text(.agents/guide.md)");
  assert.deepEqual(await atLaunch(), LAUNCH);
});
