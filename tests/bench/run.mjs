// ./dev bench [--cli] [--web] [--scale] [FOLDER...]
// Times the folders given, or else generated trees. Without a flag, it does all but --scale.

import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { timeCli } from "./cli.mjs";
import { generate } from "./generate.mjs";
import { report } from "./measure.mjs";
import { measureSite, timeApi, timePages } from "./web.mjs";

const flag = { type: "boolean" };
const { values, positionals } = parseArgs({
  options: { cli: flag, web: flag, scale: flag },
  allowPositionals: true,
});
const wants = Object.keys(values).length > 0 ? values : { cli: true, web: true };
// Outside the checkout, so that no agent and no audit of it meets their instruction files.
const trees = process.env.TREES ?? join(tmpdir(), "inforce-bench");
const tree = (paths, sources) => generate(join(trees, `gen-${paths}-${sources}`), paths, sources);
const given = positionals.map((folder) => resolve(process.env.CALLED_FROM ?? ".", folder));
const folders = () => (given.length > 0 ? given : [tree(60_000, 100), tree(20_000, 2_000)]);

if (wants.cli) {
  for (const folder of folders()) await timeCli(folder, { peers: true });
}
if (wants.web) {
  await measureSite();
  for (const folder of folders()) {
    await timeApi(folder);
    await timePages(folder);
  }
}
if (wants.scale) {
  const small = await timeCli(tree(100_000, 1_000), { runs: 5 });
  const large = await timeCli(tree(1_000_000, 10_000), { runs: 3 });
  const growth = (key) =>
    Object.fromEntries(Object.entries(large[key]).map(([name, value]) => [name, value / small[key][name]]));
  report("Ten times the tree: growth in time", growth("times"));
  report("Growth in memory", growth("memory"));
  report("Peak MiB at 1,000,000 paths", large.memory);
}
