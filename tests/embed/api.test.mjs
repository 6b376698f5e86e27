// The npm package's API in Node, held against the command line.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diff, folder, resolve, summarize, verify } from "../../target/embed/npm/lib/node.js";
import { git, inforce, folder as plainFolder, repository, write } from "../browser/project.mjs";

const cli = (...words) => JSON.parse(inforce(...words, "--format", "json"));
const launched = (chain) => chain.entries.filter(({ when }) => when === "launch").map(({ path }) => path);

test("summarize equals scan", async () => {
  const root = write(repository(), { "CLAUDE.local.md": "Mine.\n" });
  assert.deepEqual(await summarize(folder(root)), cli("scan", root));
  assert.deepEqual(await summarize(folder(root), { local: true }), cli("scan", root, "--local"));
});

test("resolve equals show, and adds totals and sentences", async () => {
  const root = repository();
  const { verdict, tokens, ...chain } = await resolve(folder(root), { agent: "codex", cwd: "api" });
  const bare = (rows) => rows.map(({ explanation: _, ...row }) => row);
  assert.deepEqual(
    { ...chain, entries: bare(chain.entries), skipped: bare(chain.skipped) },
    cli("show", root, "--agent", "codex", "--cwd", "api"),
  );
  assert.equal(verdict.state, "ready");
  assert.ok(tokens.launch > 1000);
  assert.ok([...chain.entries, ...chain.skipped].every(({ explanation }) => explanation.includes(" ")));
});

test("a summary, its JSON and a link answer as the files do, as snapshots", async () => {
  const root = repository();
  const queries = [{ agent: "claude", file: "web/src/App.tsx", cwd: undefined }, { agent: "codex" }];
  const live = await resolve(folder(root), queries);
  assert.ok(live[0].entries.some(({ path }) => path === ".claude/rules/react.md"));
  const summary = await summarize(folder(root));
  for (const stored of [summary, JSON.stringify(summary), inforce("link", root)]) {
    const chains = await resolve(stored, queries);
    assert.deepEqual(
      chains.map(({ entries }) => entries),
      live.map(({ entries }) => entries),
    );
    assert.equal(chains[0].verdict.state, "snapshot");
  }
});

test("list and read are enough: links then come from git", async () => {
  const root = repository();
  git(root, "gc", "--quiet", "--prune=now");
  const listed = (entry) => ({ name: entry.name, kind: entry.isDirectory() ? "folder" : "file" });
  const files = {
    list: async (path) => readdirSync(join(root, path), { withFileTypes: true }).map(listed),
    read: async (path) => readFileSync(join(root, path)),
  };
  assert.equal((await summarize(files)).digest, cli("scan", root).digest);
});

test("verify names what went stale, and minds local files unless told not to", async () => {
  const root = repository();
  const summary = await summarize(folder(root));
  assert.equal((await verify(summary, folder(root))).current, true);
  write(root, { "CLAUDE.local.md": "Mine.\n" });
  assert.deepEqual((await verify(summary, folder(root))).stale, [
    { path: "CLAUDE.local.md", cause: "local" },
  ]);
  write(root, { "web/AGENTS.md": "Pages cache data.\n" });
  const { current, stale } = await verify(summary, folder(root), { local: false });
  assert.deepEqual([current, stale], [false, [{ path: "web/AGENTS.md", cause: "edited" }]]);
});

test("diff equals the command's", async () => {
  const [before, after] = [repository(), write(repository(), { "shared-rules/new.md": "Test first.\n" })];
  const changes = await diff(await summarize(folder(before)), folder(after), { agents: ["claude"] });
  assert.equal(changes.chains[0].changes[0].kind, "gained");
  assert.deepEqual(changes, cli("diff", before, after, "--agent", "claude"));
});

test("a manifest is a project", async () => {
  const project = { files: { "AGENTS.md": "Be brief.\n", "CLAUDE.md": { link: "AGENTS.md" } } };
  const [{ path, real_path }] = (await resolve(project, { agent: "claude" })).entries;
  assert.deepEqual([path, real_path], ["CLAUDE.md", "AGENTS.md"]);
});

test("a query may name a subagent, and write paths as Windows does", async () => {
  const files = {
    ".claude/agents/rev.md": "---\nname: rev\ndescription: Reviews.\n---\nReview.\n",
    "web/CLAUDE.md": "Hi\n",
  };
  const { entries } = await resolve({ files }, { agent: "claude", subagent: "rev", file: "web\\a.ts" });
  assert.deepEqual(
    entries.map(({ path }) => path),
    [".claude/agents/rev.md", "web/CLAUDE.md"],
  );
});

test("on a Windows checkout, a link is its own text", async () => {
  const { entries } = await resolve(folder(repository()), { agent: "claude" }, { windows: true });
  assert.equal(entries[0].real_path, "CLAUDE.md");
});

test("folder() follows no link out of the project", async () => {
  const other = repository();
  const root = plainFolder({ "AGENTS.md": "Be brief.\n" });
  symlinkSync(join(other, ".git"), join(root, ".git"));
  symlinkSync(join(other, "web/AGENTS.md"), join(root, "CLAUDE.md"));
  const { provenance, omissions } = await summarize(folder(root));
  assert.equal(provenance.revision, null);
  assert.deepEqual(omissions, [{ path: "CLAUDE.md", cause: "link_leaves_root" }]);
  assert.deepEqual(launched(await resolve(folder(root), { agent: "codex" })), ["AGENTS.md"]);
});

test("bad input is rejected with its cause", async () => {
  const project = { files: { "AGENTS.md": "Be brief.\n" } };
  const summary = await summarize(project);
  await assert.rejects(resolve(project, { agent: "nobody" }), /no agent `nobody`/);
  await assert.rejects(resolve(project, { agent: "codex", cwd: "gone" }), /no folder `gone`/);
  await assert.rejects(resolve(project, { agent: "codex", cwd: "../up" }), /bad query/);
  await assert.rejects(
    resolve(summary, { agent: "codex" }, { windows: true }),
    /Windows checkout needs the files/,
  );
  await assert.rejects(resolve({ ...summary, local: true }, { agent: "codex" }), /altered/);
  await assert.rejects(summarize(folder(join(plainFolder({}), "gone"))), /ENOENT.*gone/);
  await assert.rejects(resolve(project, { agent: "codex", cdw: "web" }), /no key `cdw`/);
  await assert.rejects(resolve({ files: { "a/b": "" } }, { agent: "codex", file: "a" }), /is a folder/);
  await assert.rejects(summarize({ hello: 1 }), /not an inforce summary/);
  await assert.rejects(summarize(null), TypeError);
  await assert.rejects(verify(summary, summary), /must be files/);
});
