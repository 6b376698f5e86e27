// Every command, beside agnix and beside git's own listing of the tree.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHECKOUT } from "../browser/project.mjs";
import { medians, report, timed } from "./measure.mjs";

const INFORCE = join(CHECKOUT, "target/release/inforce");

function run(folder, [program, ...words]) {
  const { status, error, stderr } = spawnSync(program, words, {
    cwd: folder,
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (error || status === null || status > 1)
    throw new Error(`${program} ${words.join(" ")}: ${error ?? stderr}`);
  return String(stderr);
}

/** GNU time prints the peak in KiB, last. */
const peakMib = (folder, command) =>
  Number(
    run(folder, ["time", "-f", "%M", ...command])
      .trim()
      .split("\n")
      .at(-1),
  ) / 1024;

export async function timeCli(folder, { peers, runs }) {
  const scratch = mkdtempSync(join(tmpdir(), "inforce-bench-"));
  const summary = join(scratch, "summary.json");
  const own = {
    overview: [],
    show: ["show", "--agent", "claude"],
    check: ["check", "--format", "json"],
    why: ["why", "README.md"],
    scan: ["scan", "--output", summary],
    verify: ["verify", summary],
    diff: ["diff", "HEAD", "."],
    budget: ["budget", "--agent", "claude"],
    library: ["library"],
    link: ["link"],
    view: ["view", "--output", join(scratch, "audit.html")],
  };
  const commands = Object.fromEntries(
    Object.entries(own).map(([name, words]) => [name, [INFORCE, ...words]]),
  );
  if (peers) commands.agnix = [process.env.AGNIX ?? "agnix", ".", "--format", "json"];
  commands["git ls-files"] = ["git", "ls-files", "-co", "--exclude-standard"];
  for (const [name, command] of Object.entries(commands)) {
    try {
      run(folder, command);
    } catch (error) {
      console.log(`${name} does not apply to ${folder}: ${error.message.trim()}`);
      delete commands[name];
    }
  }
  const each = (measure) =>
    Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, measure(command)]));
  const times = await medians(
    each((command) => timed(() => run(folder, command))),
    runs,
  );
  const memory = each((command) => peakMib(folder, command));
  rmSync(scratch, { recursive: true });
  report(`${folder}: CLI, ms`, times);
  report("  ratios", {
    ...(times.agnix && {
      "agnix / check": times.agnix / times.check,
      "peak memory, agnix / check": memory.agnix / memory.check,
    }),
    "show / git ls-files": times.show / times["git ls-files"],
    "peak MiB of check": memory.check,
  });
  return { times, memory };
}
