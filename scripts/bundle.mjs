// From the site in dist/, lays out in target/embed/ the npm package, the VS Code extension, and the
// single page that `inforce view` embeds.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const OUT = "target/embed";
const WASM = "dist/inforce-web_bg.wasm";
const LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"];

const text = (path) => readFileSync(path, "utf8");
const [, version] = text("Cargo.toml").match(/^version = "(.+)"/m);

/** `part` must be there, so that a change to the page cannot slip by. */
function replaced(whole, part, replacement) {
  if (!whole.match(part)) throw new Error(`expected to find ${part}`);
  return whole.replace(part, () => replacement);
}

/** Supplies the modules that web/glue/wasm.d.ts and web/package/src/built.d.ts declare. */
const built = {
  name: "built",
  setup(bundler) {
    bundler.onResolve({ filter: /^#(wasm|style)$/ }, ({ path }) => ({ path, namespace: "built" }));
    bundler.onLoad({ filter: /#style/, namespace: "built" }, () => ({
      contents: text("web/style.css"),
      loader: "text",
    }));
    // A user's bundler would look for the file that wasm-bindgen names as its default.
    bundler.onLoad({ filter: /#wasm/, namespace: "built" }, () => ({
      contents: replaced(text("dist/inforce-web.js"), /new URL\(.inforce-web_bg\.wasm.[^)]*\)/, "undefined"),
    }));
  },
};

/** Starts a package's folder, and returns the way to bundle its sources into it. */
async function layOut(name, source, files) {
  const root = join(OUT, name);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(join(root, "lib"), { recursive: true });
  const { devDependencies: _, ...manifest } = JSON.parse(text(`${source}/package.json`));
  writeFileSync(join(root, "package.json"), `${JSON.stringify({ ...manifest, version }, null, 2)}\n`);
  for (const file of [...LICENCES, `${source}/README.md`, ...files]) {
    copyFileSync(file, join(root, basename(file)));
  }
  copyFileSync(WASM, join(root, "lib/inforce.wasm"));
  const common = {
    outdir: join(root, "lib"),
    bundle: true,
    target: "es2022",
    format: "esm",
    plugins: [built],
  };
  // One plain script without imports, so that a bundler or a blob can take it as it is.
  await build({ ...common, entryPoints: ["web/package/src/worker.ts"], format: "iife", minify: true });
  return (entries, options) =>
    build({ ...common, entryPoints: entries.map((entry) => `${source}/src/${entry}`), ...options });
}

async function npmPackage() {
  const bundle = await layOut("npm", "web/package", ["docs/embedding.md"]);
  // Shared chunks, so that the API and the panel use one instance of the wasm.
  const entries = ["index.ts", "node.ts", "panel.ts", "remote.ts", "frame.ts"];
  await bundle(entries, { splitting: true, external: ["node:*"] });
  copyFileSync("web/package/frame.html", `${OUT}/npm/lib/frame.html`);
  const declare = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly"];
  execFileSync("npx", ["tsc", "-p", "web/package", ...declare, "--outDir", `${OUT}/npm/types`], {
    stdio: "inherit",
  });
}

async function extension() {
  const bundle = await layOut("vscode", "web/vscode", ["web/vscode/icon.svg"]);
  await bundle(["web.ts", "node.ts"], { format: "cjs", external: ["vscode", "node:*"] });
  await bundle(["webview.ts", "webview.css"]);
  writeFileSync(`${OUT}/vscode/LICENSE.txt`, LICENCES.map(text).join("\n\nOr, at your option:\n\n"));
  writeFileSync(`${OUT}/vscode/.vscodeignore`, `${LICENCES.join("\n")}\n`);
}

function singlePage() {
  const [script, style] = [text("dist/inforce.js"), text("dist/style.css")];
  const hash = (content) => `'sha256-${createHash("sha256").update(content).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${hash(script)} 'wasm-unsafe-eval'; style-src ${hash(style)}; connect-src data:; img-src data:`;
  const head = `<meta http-equiv="content-security-policy" content="${policy}">
    <meta name="inforce-link" content="">
    <meta name="inforce-wasm" content="data:application/wasm;base64,${readFileSync(WASM, "base64")}">`;
  let page = text("dist/index.html");
  page = replaced(page, /<link rel="stylesheet"[^>]*>/, `<style>${style}</style>`);
  page = replaced(page, /<script src="inforce.js"><\/script>/, `<script>${script}</script>`);
  page = replaced(page, /<meta name="inforce-wasm"[^>]*>/, head);
  writeFileSync(`${OUT}/viewer.html`, page);
}

await npmPackage();
await extension();
singlePage();
