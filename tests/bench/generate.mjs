// Writes a monorepo of a given size as a committed git repository.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FILES_PER_FOLDER = 12;
const SUBJECTS = "schema queue cache router ledger parser widget session report export worker token".split(
  " ",
);

function guide(seed, lines) {
  let state = seed + 1;
  const word = () => {
    state = (state * 48271) % 2147483647;
    return `${SUBJECTS[state % SUBJECTS.length]}${state % 997}`;
  };
  const rule = (_, line) =>
    line % 8 === 0
      ? `\n## About ${word()}\n`
      : `- ${line % 3 ? "Keep" : "Never mix"} the ${word()} beside the ${word()}, as in \`src/m0/f${line % 9}.ts\`.`;
  return `# Guide ${seed}\n${Array.from({ length: lines }, rule).join("\n")}\n`;
}

/** Of the sources, 60% are nested guides, 20% scoped rules at the root and 20% skills. */
export function generate(root, paths, sources) {
  if (existsSync(join(root, ".git/index"))) return root;
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  };
  const packages = Math.max(1, Math.floor(sources * 0.6));
  const home = (number) => `packages/group${number % 50}/p${number}`;
  write("AGENTS.md", guide(0, 60));
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  write("README.md", "");
  write(".gitignore", "node_modules/\n");
  for (let number = 0; number < packages; number++) {
    write(`${home(number)}/${number % 2 ? "AGENTS" : "CLAUDE"}.md`, guide(number + 1, 30));
  }
  for (let number = 0; number < sources * 0.2; number++) {
    const header = `---\npaths: ["${home(number)}/**/*.ts", "**/*.kind${number}"]\n---\n`;
    write(`.claude/rules/r${number}.md`, header + guide(-number + 1e6, 15));
    const skill = `---\nname: s${number}\ndescription: Helps with task ${number}.\n---\n`;
    write(`.claude/skills/s${number}/SKILL.md`, skill + guide(number + 2e6, 30));
  }
  for (let made = sources, folder = 0; made < paths; folder++) {
    const place = join(root, home(folder % packages), `src/m${Math.floor(folder / packages)}`);
    mkdirSync(place, { recursive: true });
    for (let file = 0; file < FILES_PER_FOLDER && made < paths; file++, made++) {
      writeFileSync(join(place, `f${file}.ts`), "");
    }
  }
  const git = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  for (const command of ["init -q -b main", "add -A", "commit -qm tree", "repack -qad"]) {
    execFileSync("git", [...git, ...command.split(" ")], { cwd: root });
  }
  return root;
}
