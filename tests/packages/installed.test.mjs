// Each way to get inforce, used outside the checkout. It needs `./dev package`, and the registries.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { drop, launch } from "../browser/chromium.mjs";
import { CHECKOUT, folder, newPath, repository } from "../browser/project.mjs";
import { serve } from "../browser/serve.mjs";

const VITE = "vite@8.4.6";
const project = repository();
const browser = await launch();
after(() => browser.close());

const run = (cwd, program, ...words) =>
  execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe" });
const packaged = (pattern) =>
  join(
    CHECKOUT,
    "packages",
    readdirSync(join(CHECKOUT, "packages")).find((name) => pattern.test(name)),
  );
const seesChain = (page) => page.locator(".source", { hasText: "CLAUDE.md" }).first().waitFor();

function unpacked(pattern) {
  const place = folder({ ".keep": "" });
  run(place, "tar", "-xzf", packaged(pattern));
  return place;
}

function newProject(files, ...tools) {
  const root = folder({ "package.json": '{ "type": "module" }', ...files });
  run(root, "npm", "install", "--ignore-scripts", packaged(/\.tgz$/), ...tools);
  return root;
}

async function served(t, place) {
  const site = await serve(place, { base: "/some/path/" });
  t.after(site.close);
  const page = await browser.newPage();
  await page.goto(site.url);
  return page;
}

function assertAudits(program) {
  const { entries } = JSON.parse(run(project, program, "show", "--agent", "claude", "--format", "json"));
  assert.equal(entries[0].real_path, ".agents/guide.md");
}

test("the npm tarball in plain Node", () => {
  const root = newProject({
    "audit.js": `import { resolve } from "inforce";
      import { folder } from "inforce/node";
      console.log((await resolve(folder(process.argv[2]), { agent: "claude" })).entries[0].real_path);`,
  });
  assert.equal(run(root, "node", "audit.js", project), ".agents/guide.md\n");
});

test("the npm tarball in a new Vite project, type-checked, built and in development", async (t) => {
  const root = newProject(
    {
      "index.html":
        '<!doctype html><inforce-panel></inforce-panel><script type="module" src="main.ts"></script>',
      "main.ts": `import { resolve } from "inforce";
        import "inforce/panel";
        const project = { files: { "AGENTS.md": "Be brief.", "CLAUDE.md": { link: "AGENTS.md" } } };
        document.querySelector("inforce-panel")?.openText(JSON.stringify(project));
        resolve(project, { agent: "claude" }).then(({ entries }) => document.body.append(\`behind it: \${entries[0].real_path}\`));
        // @ts-expect-error A query names its agent.
        export const wrong = () => resolve(project, { cwd: "web" });`,
    },
    VITE,
  );
  run(
    root,
    join(CHECKOUT, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "main.ts",
  );
  run(root, "npx", "vite", "build", "--base", "./");
  const page = await served(t, join(root, "dist"));
  await seesChain(page);
  await page.getByText("behind it: AGENTS.md").waitFor();
  assert.equal(page.workers().length, 1);

  const { createServer } = await import(pathToFileURL(join(root, "node_modules/vite/dist/node/index.js")));
  const server = await createServer({ root, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await page.goto(server.resolvedUrls.local[0]);
  await seesChain(page);
  assert.equal(page.workers().length, 1);
});

test("the site, from a sub-path", async (t) => {
  const page = await served(t, unpacked(/^inforce-site/));
  await page.locator(".inforce").waitFor();
  await drop(page, project);
  await seesChain(page);
});

test("the CLI archive, with its viewer and completions", async () => {
  const place = unpacked(/^inforce-\d.*\.tar\.gz$/);
  const top = join(
    place,
    readdirSync(place).find((name) => name.startsWith("inforce-")),
  );
  assertAudits(join(top, "inforce"));
  assert.match(run(top, "bash", "-c", ". completions/inforce.bash && complete -p inforce"), /_inforce/);
  const saved = newPath("audit.html");
  run(project, join(top, "inforce"), "view", "--output", saved);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(saved).href);
  await seesChain(page);
});

test("cargo install --git, which has no viewer and says so", () => {
  const root = folder({ ".keep": "" });
  const source = [
    "--git",
    pathToFileURL(CHECKOUT).href,
    "--rev",
    run(CHECKOUT, "git", "rev-parse", "HEAD").trim(),
  ];
  run(root, "cargo", "install", "--debug", "--locked", "--root", root, ...source, "inforce");
  assertAudits(join(root, "bin/inforce"));
  assert.throws(() => run(project, join(root, "bin/inforce"), "view"), /built without the viewer/);
});
