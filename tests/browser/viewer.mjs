// What the tests of the page share: a server, a browser, and ways to read the screen.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after } from "node:test";
import { drop, launch } from "./chromium.mjs";
import { CHECKOUT } from "./project.mjs";
import { serve } from "./serve.mjs";

// Every test also shows that the page works from a sub-path and under a strict policy.
export const site = await serve(join(CHECKOUT, "dist"), { base: "/tools/inforce/" });
const browser = await launch();
after(async () => {
  await browser.close();
  site.close();
});

/** A fresh browser profile. The test fails if the page reports an error, unless `errors` is emptied. */
export async function visit(t, { url = site.url, prepare, ...options } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    permissions,
    ...options,
  });
  const page = await context.newPage();
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(page.errors, []);
  });
  await prepare?.(page);
  await page.goto(url);
  await page.locator(".inforce").waitFor();
  return page;
}

export const settled = (page) => page.locator(".inforce[data-busy=false] .tabs").waitFor();

export async function dropped(t, path, options) {
  const page = await visit(t, options);
  await drop(page, path);
  await settled(page);
  return page;
}

export async function example(t, title, options) {
  const page = await visit(t, options);
  await press(page, title);
  await settled(page);
  return page;
}

export const press = (within, name) => within.getByRole("button", { name }).first().click();

export const show = (page, view) => press(page.getByRole("navigation"), view);

export const choose = (page, agent) => press(page.getByRole("group", { name: "Agent" }), agent);

export const sees = (within, text) => within.getByText(text).first().waitFor();

export const group = (page, name) => page.getByRole("group", { name });

export const paths = (page, name) => group(page, name).locator(".path").allTextContents();

export const total = async (page) =>
  Number((await page.locator(".total strong").innerText()).replace(",", ""));

/** Types into a picker and takes the option with this path. */
export async function find(page, picker, typed, path = typed) {
  await page.getByRole("combobox", { name: picker, exact: true }).fill(typed);
  await page.getByRole("option").getByTitle(path, { exact: true }).click();
}

export async function download(page) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Download summary")]);
  return readFile(await saved.path(), "utf8");
}

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}
