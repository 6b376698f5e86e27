// Accessibility, narrow screens, inert text and failure.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { drop } from "./chromium.mjs";
import { file, inforce, repository, write } from "./project.mjs";
import { choose, dropped, press, sees, settled, show, visit } from "./viewer.mjs";

const VIEWS = ["Chain", "Overview", "Findings", "What the model sees", "Side by side", "Budget", "Compare"];

/** Calls `look` on the first screen, every view, the open menus and a stale summary. */
async function tour(page, look) {
  await look("home");
  await press(page, "A monorepo");
  await settled(page);
  for (const view of VIEWS) {
    await show(page, view);
    await look(view);
  }
  await press(page, "Open…");
  await press(page, "A rule library");
  await settled(page);
  await press(page, "Close the detail");
  await page.locator(".what-if summary").click();
  await page.getByLabel("External includes approved").check();
  await settled(page);
  await look("what if");
  await show(page, "Rule library");
  await press(page, "Copy link");
  await sees(page, "Nobody else");
  await page.getByRole("combobox", { name: "Search" }).fill("tone");
  await look("library, link and search");
  const root = repository();
  await drop(page, file("audit.json", inforce("scan", root)));
  await sees(page, "not checked");
  await drop(page, write(root, { "shared-rules/brief.md": "Changed.\n" }));
  await sees(page, "Check again");
  await look("stale");
}

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 1400],
  ["light", 320],
]) {
  test(`axe finds nothing serious, and nothing overflows: ${colorScheme}, ${width} px`, async (t) => {
    const page = await visit(t, { colorScheme, viewport: { width, height: 800 } });
    await page.evaluate(axe.source);
    const faults = [];
    await tour(page, async (where) => {
      // Preloading would fetch the stylesheet again.
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      for (const { id, impact, nodes } of violations) {
        if (["serious", "critical"].includes(impact)) faults.push(`${where}: ${id} at ${nodes[0].html}`);
      }
      const excess = await page.locator(".frame").evaluate((frame) => frame.scrollWidth - frame.clientWidth);
      const spill = await page
        .locator(".top > .buttons")
        .evaluate((last) => last.offsetTop + last.offsetHeight - last.parentElement.offsetHeight);
      if (spill > 0) faults.push(`${where}: the header spills ${spill} px`);
      if (excess > 0) faults.push(`${where}: ${excess} px too wide`);
      if (await page.locator(".inforce [style]:not([style=''])").count())
        faults.push(`${where}: inline style`);
    });
    assert.deepEqual(faults, []);
  });
}

test("markup stays text, and invisible characters show", async (t) => {
  const name = ".claude/rules/<img src=x>\u202e.md";
  const page = await dropped(
    t,
    repository({ [name]: "<script>alert(1)</script> ![](x.png) zero\u200bwidth\n" }),
  );
  await choose(page, "Claude Code");
  await press(page.getByRole("region", { name: "Chain" }), "<img src=x><U+202E>.md");
  for (const view of ["Chain", "What the model sees"]) {
    await show(page, view);
    await sees(page.locator(".line"), "<script>alert(1)</script>");
    assert.equal(await page.locator(".line mark").innerText(), "<U+200B>");
    assert.equal(await page.locator(".inforce :is(img, script)").count(), 0);
    assert.doesNotMatch(await page.locator(".inforce").innerHTML(), /[\u200b\u202e]/);
  }
});

test("a panic leaves a message, not a blank page", async (t) => {
  const page = await visit(t);
  // Yew panics when it cannot make an element.
  await page.evaluate(() => {
    Document.prototype.createElementNS = Node.prototype.cloneNode = () => {
      throw new Error("no more elements");
    };
  });
  await press(page, "A monorepo");
  await sees(page.getByRole("alert"), "inforce stopped on a bug of its own");
  await page.close();
  page.errors.length = 0;
});
