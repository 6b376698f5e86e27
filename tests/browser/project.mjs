// Small projects on disk, and the CLI's answers about them.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const CLI = process.env.INFORCE ?? join(CHECKOUT, "target/debug/inforce");
const scratch = mkdtempSync(join(tmpdir(), "inforce-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const skill = (name, body) => `---\nname: ${name}\ndescription: Does ${name}.\n---\n${body}\n`;

/** A two-hop link, a linked folder, a scoped rule, a skill, and a guide that Codex cuts. */
export const SHOP = {
  "AGENTS.md": "-> .agents/guide.md",
  "CLAUDE.md": "-> AGENTS.md",
  ".agents/guide.md": "# Shop\n\nPrices are whole cents.\n",
  ".claude/rules": "-> ../shared-rules",
  "shared-rules/always.md": "Explain each change in a sentence. ".repeat(20),
  "shared-rules/brief.md": "Be brief.\n",
  "shared-rules/react.md": '---\npaths: ["web/**/*.tsx"]\n---\nKeep components small.\n',
  ".claude/skills/ship/SKILL.md": skill("ship", "Tag and push."),
  "api/AGENTS.md": `${`${"word ".repeat(19)}word\n`.repeat(340)}## Last words\n`,
  "web/AGENTS.md": "Pages fetch data.\n",
  "web/src/App.tsx": "",
  ".gitignore": "CLAUDE.local.md\nnode_modules/\n",
};

/** A text that starts with `-> ` makes a link. */
export function write(root, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (text.startsWith("-> ")) symlinkSync(text.slice(3), path);
    else writeFileSync(path, text);
  }
  return root;
}

export const newPath = (name) => join(mkdtempSync(join(scratch, "p")), name);

export const folder = (files) => write(newPath("shop"), files);

export function file(name, content) {
  const path = newPath(name);
  writeFileSync(path, content);
  return path;
}

export function git(root, ...words) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...identity, ...words], { cwd: root, env, encoding: "utf8" }).trim();
}

export function repository(files = SHOP) {
  const root = folder(files);
  git(root, "init", "--quiet", "--initial-branch=main");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message=First");
  return root;
}

export const inforce = (...words) =>
  execFileSync(CLI, words, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });

/** A summary without what may differ between hosts. */
export function content(json) {
  const { provenance: _, ...rest } = JSON.parse(json);
  return rest;
}
