// Medians of interleaved runs, so that every ratio is taken under the same load.

export const RUNS = Number(process.env.RUNS ?? 11);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each task returns its own milliseconds. The first round only warms caches. */
export async function medians(tasks, runs = RUNS) {
  const times = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = 0; round <= runs; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      const time = await task();
      if (round > 0) times[name].push(time);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export const timed = (work) => async () => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

export function report(title, figures) {
  console.log(`\n${title}`);
  for (const [name, value] of Object.entries(figures)) {
    console.log(`  ${name.padEnd(44)}${value.toFixed(1).padStart(10)}`);
  }
}
