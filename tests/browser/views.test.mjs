// Each view and switch, driven as a user would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inforce, repository, SHOP, write } from "./project.mjs";
import {
  choose,
  dropped,
  example,
  find,
  group,
  paths,
  press,
  sees,
  settled,
  show,
  total,
} from "./viewer.mjs";

const shop = repository();
const detail = (page) => page.getByRole("region", { name: "Detail" });
const chosenScope = (page) => page.getByRole("treeitem", { selected: true }).locator(".label").innerText();

async function whatIf(page, label) {
  await page.locator(".what-if summary").click();
  await page.getByLabel(label).check();
  await page.getByRole("heading", { name: "inforce" }).click();
  await page.getByLabel(label).waitFor({ state: "hidden" });
  await settled(page);
}

test("the chain is split by when, with unordered groups and reasons", async (t) => {
  const page = await dropped(t, shop);
  await sees(group(page, /^At launch/), "In no defined order");
  await sees(group(page, "Not loaded"), "matches web/**/*.tsx");
  await find(page, "File", "app", "web/src/App.tsx");
  assert.deepEqual(await paths(page, "After reading App.tsx"), [".claude/rules/react.md"]);
  for (const name of ["Listed at launch", "On request"]) {
    await press(page, name);
    assert.deepEqual(await paths(page, name), [".claude/skills/ship/SKILL.md"]);
  }
  await page.getByLabel("More agents").selectOption("opencode");
  assert.deepEqual(await paths(page, /^At launch/), ["AGENTS.md"]);
});

test("the overview leads to the cut, which is drawn where the CLI says", async (t) => {
  const shown = JSON.parse(inforce("show", shop, "--agent=codex", "--cwd=api", "--format=json"));
  const { line, lost_bytes } = shown.entries.find((entry) => entry.cut).cut_at;
  const page = await dropped(t, shop);
  await show(page, "Overview");
  assert.equal(await page.getByRole("rowheader").first().innerText(), "api");
  await press(page, "cut by a cap");
  await press(
    group(page, /^At launch/),
    `Cut at line ${line}, loses ${lost_bytes.toLocaleString("en")} bytes`,
  );
  assert.equal(await detail(page).locator(".line:has(+ .cut-rule) .line-number").innerText(), String(line));
  await show(page, "What the model sees");
  await sees(page, "Prices are whole cents.");
  await sees(page, /of 32,768 bytes/);
  await page.locator(".sheet").press("End");
  await sees(page.locator(".prompt"), "Headings lost: Last words");
});

test("search finds a source, and the detail says why for each agent", async (t) => {
  const page = await dropped(t, shop);
  await find(page, "Search", "web agents", "web/AGENTS.md");
  await sees(detail(page), "Pages fetch data.");
  await sees(detail(page).locator(".whys dd").first(), /Not loaded: .*CLAUDE\.md/);
  await press(page, "Every agent");
  assert.equal(await page.locator(".whys dt").count(), JSON.parse(inforce("agents", "--format=json")).length);
});

test("sorting by cost, and unticking to see the saving", async (t) => {
  const page = await dropped(t, shop);
  await page.getByLabel("Sort by cost").check();
  assert.equal((await paths(page, /^At launch/))[0], ".claude/rules/always.md");
  const before = await total(page);
  const cost = Number(await page.locator(".row .cost").first().innerText());
  await page.getByLabel("Count .claude/rules/always.md").uncheck();
  await sees(page, `unticking saves ${cost}`);
  assert.equal(await total(page), before - cost);
});

test("a source's detail lists its own places of a shared finding first, and counts the rest", async (t) => {
  const rule = (name) => [`.claude/rules/${name}.md`, "@notes.md\n"];
  const root = repository({ "notes.md": "Hi\n", ...Object.fromEntries([..."abcdef"].map(rule)) });
  const page = await dropped(t, root);
  await page.locator(".source", { hasText: "f.md" }).click();
  const finding = detail(page).getByRole("article").filter({ hasText: "these 6 imports" });
  assert.match(await finding.locator(".location").first().innerText(), /f\.md:1/);
  await sees(finding, "and 2 more places");
});

test("findings can be filtered, and lead to their chain", async (t) => {
  const page = await example(t, "A monorepo");
  await choose(page, "Claude Code");
  await show(page, "Findings");
  const findings = page.getByRole("article");
  assert.ok((await findings.count()) > 1);
  await page.getByLabel("Filter findings").fill("no such word");
  await sees(page, "No finding passes");
  await page.getByLabel("Filter findings").fill("");
  await page.getByLabel("Kind").selectOption("cut");
  assert.equal(await findings.count(), 1);
  await page.getByLabel(/\d errors?/).uncheck();
  assert.equal(await findings.count(), 0);
  await page.getByLabel(/\d errors?/).check();
  await press(findings, "services/billing/AGENTS.md");
  await page.getByRole("button", { name: "Codex", pressed: true }).waitFor();
  await detail(page).locator(".line.error").waitFor();
});

test("two agents side by side", async (t) => {
  const page = await dropped(t, shop);
  await show(page, "Side by side");
  const onlyIn = (agent) => group(page, agent).locator(".source", { hasText: "only here" }).count();
  assert.deepEqual([await onlyIn("Claude Code"), await onlyIn("Codex")], [3, 0]);
  await page.getByLabel("Second agent").selectOption("gemini");
  await sees(group(page, "Gemini"), "Nothing from this project");
});

test("each what-if shows what it changes", async (t) => {
  const root = write(repository({ ...SHOP, "docs/claude.md": "Wrong case.\n" }), {
    "CLAUDE.local.md": "Mine.\n",
  });
  const page = await dropped(t, root);
  await find(page, "Start in", "docs");
  const switches = [
    ["A clean clone", "CLAUDE.local.md", "lost"],
    ["A Windows checkout", "CLAUDE.md", "changed"],
    ["A disk that ignores case", /docs\/claude\.md/i, "gained"],
  ];
  for (const [label, path, change] of switches) {
    await whatIf(page, label);
    await sees(page.locator(".change", { hasText: path }), change);
    await press(page, "Reset");
    await settled(page);
    assert.equal(await page.locator(".change").count(), 0);
  }
});

test("the rule library, and what approval adds", async (t) => {
  const page = await example(t, "A rule library");
  await sees(group(page, "Not loaded"), "needs approval");
  await whatIf(page, "External includes approved");
  await sees(page.locator(".change", { hasText: "tone" }), "gained");
  await show(page, "Rule library");
  const rule = (path) => page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: path }) });
  await sees(rule("rules/writing/tone.md"), "A delta of");
  await sees(rule("rules/writing/headlines.md"), "nobody links it");
  await sees(rule("rules/common/sources.md"), "should be a link");
  assert.deepEqual(await rule("rules/common/tone.md").locator(".stack .link").allInnerTexts(), [
    "agents/checker/",
    "agents/writer/",
  ]);
});

test("a three-stage budget, with a skill and both limits", async (t) => {
  const page = await example(t, "A rule library");
  await show(page, "Budget");
  assert.equal(await page.locator("tbody tr").count(), 3);
  const least = async () =>
    Number.parseInt(await page.locator("tfoot td", { hasText: " to " }).innerText(), 10);
  const before = await least();
  await page.getByLabel("Add a skill").selectOption("outline");
  assert.ok((await least()) > before);
  await page.getByLabel("Context window").fill("1000");
  await sees(page.locator("tbody"), /% to .*%/);
  await page.getByLabel("Daily limit").fill(String((await least()) * 10));
  await sees(page, /One run takes 10\.0% to/);
  await press(page, "Remove this stage");
  assert.equal(await page.locator("tbody tr").count(), 2);
});

test("a subagent has a context of its own", async (t) => {
  const page = await example(t, "A monorepo");
  await choose(page, "Claude Code");
  await find(page, "Search", "reviewer", ".claude/agents/reviewer.md");
  await press(page, "Show this subagent's own context");
  await sees(group(page, /^At launch/), "This subagent's own prompt");
});

test("iva's meters and notice, and a stated data folder and locale", async (t) => {
  const page = await example(t, "An iva assistant");
  assert.equal(await page.locator(".meter").count(), 3);
  await sees(page.locator(".meter.is-over"), "Owner rules");
  await sees(page.locator(".summary"), "is deprecated");
  await page.locator(".what-if summary").click();
  const state = async (label, value) => {
    await page.getByLabel(label).fill(value);
    await page.getByLabel(label).press("Enter");
    await settled(page);
  };
  await state("Sort locale", "ru");
  await sees(page.locator(".change"), "reordered");
  await state("Data folder", "elsewhere");
  await sees(page.locator(".change", { hasText: "rules.md" }), "lost");
});

test("limits and omissions are in the footer", async (t) => {
  const page = await dropped(t, repository({ "AGENTS.md": "Hello.\n", "CLAUDE.md": "-> ../outside.md" }));
  await page.getByText("1 omission").click();
  await sees(page.getByRole("contentinfo"), "A link that leaves the project");
  await page.getByText("Limits", { exact: true }).click();
  await sees(page, "Link hops");
  await page.keyboard.press("Escape");
  await page.getByText("Link hops").waitFor({ state: "hidden" });
});

test("back and forward retrace the way, as far as the first screen", async (t) => {
  const page = await dropped(t, shop);
  await page.getByRole("treeitem", { name: "api" }).click();
  await show(page, "Overview");
  await page.goBack();
  assert.equal(await chosenScope(page), "api");
  await page.goBack();
  assert.equal(await chosenScope(page), "/");
  await page.goBack();
  await sees(page, "Drop a project folder");
  await page.goForward();
  await page.goForward();
  assert.equal(await chosenScope(page), "api");
});

test("the tree and the pickers work by keyboard", async (t) => {
  const page = await dropped(t, shop);
  const tree = page.getByRole("tree");
  const keys = async (...names) => {
    for (const name of names) await tree.press(name);
  };
  await keys("ArrowDown", "Enter");
  assert.equal(await chosenScope(page), "api");
  await keys("w", "Space");
  assert.equal(await chosenScope(page), "web");
  await keys("ArrowLeft", "ArrowLeft");
  assert.equal(await page.getByRole("treeitem").count(), 1);
  await keys("ArrowRight", "End", "ArrowUp", "Enter");
  assert.equal(await chosenScope(page), "api");
  await page.getByRole("combobox", { name: "Start in" }).fill("we");
  await page.keyboard.press("Enter");
  assert.equal(await chosenScope(page), "web");
});

test("long lists exist only near the screen", async (t) => {
  const guides = Array.from({ length: 600 }, (_, n) => [`p${1000 + n}/AGENTS.md`, `Guide ${n}.\n`]);
  const page = await dropped(t, repository(Object.fromEntries(guides)));
  assert.ok((await page.locator("[role=treeitem], .row").count()) < 300);
  await page.getByRole("tree").press("End");
  await page.getByRole("tree").press("Enter");
  assert.deepEqual(await paths(page, /^At launch/), ["p1599/AGENTS.md"]);
  await page.getByRole("region", { name: "Chain" }).evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await sees(group(page, "Not loaded"), "p1598/");
});
