// `inforce view`, served and saved.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { CHECKOUT, inforce, newPath, repository, SHOP } from "../browser/project.mjs";
import { row, visit } from "./host.mjs";

test("a saved page opens at its selection, asks for nothing, and holds no text", async (t) => {
  const root = repository({ ...SHOP, "web/AGENTS.md": "# Quokka\n\nFeed the quokka.\n" });
  const saved = newPath("audit.html");
  inforce("view", root, "--agent", "codex", "--cwd", "api", "--output", saved);
  const html = readFileSync(saved, "utf8");
  const [, payload] = html.match(/name="inforce-link" content="inforce1=([\w-]+)"/);
  const audit = inflateSync(Buffer.from(payload, "base64url")).toString();
  assert.match(audit, /web\/AGENTS\.md/);
  assert.doesNotMatch(audit + html.replace(/base64,[^"]+/, ""), new RegExp(`quokka|${root}`, "i"));

  const page = await visit(t, "about:blank");
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(pathToFileURL(saved).href);
  await row(page.getByRole("group", { name: /^At launch/ }), "api/AGENTS.md").waitFor();
  assert.deepEqual(
    asked.filter((url) => !url.startsWith("data:")),
    [pathToFileURL(saved).href],
  );
});

test("the server is on loopback, and gives the page only at its own address", async (t) => {
  const program = process.env.INFORCE ?? join(CHECKOUT, "target/debug/inforce");
  const server = spawn(program, ["view", repository(), "--no-open"]);
  t.after(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const page = await visit(t, url);
  await row(page, "CLAUDE.md").waitFor();
  await page.reload();
  await row(page, "CLAUDE.md").waitFor();
  for (const other of ["/", `${url}AGENTS.md`]) assert.equal((await fetch(new URL(other, url))).status, 404);
  assert.throws(
    () => inforce("view", repository(), "--no-open", "--port", new URL(url).port),
    /cannot listen/,
  );
});
