// Inputs that nobody tuned to, each beside `ldapadd` of its result. That runs with no latency.
import { type Benchmark, chosenAmong, expectCount } from "./benchmark.ts";
import { inLab } from "./lab/lab.ts";
import { PROMOTED } from "./lab/people.ts";
import { type Cell, inMegabytes, inSeconds, printHead, printRow, rounded } from "./lab/table.ts";
import { FROM_DIRECTORY } from "./shapes/from-directory.ts";
import { FROM_FILE } from "./shapes/from-file.ts";
import type { Scene, Target } from "./shapes/shape.ts";

const SHAPES = { ...FROM_FILE, ...FROM_DIRECTORY };

export const benchmark: Benchmark = {
  sizes: [10_000],
  async run({ sizes, part }) {
    const names = chosenAmong(Object.keys(SHAPES), part);
    const later = ["Second run", "No change", "1% changed"];
    printHead(["Shape"], ["People", "First sync", "Times `ldapadd`", "CPU", "Memory", ...later]);
    for (const [name, shape] of Object.entries(SHAPES).filter(([name]) => names.includes(name))) {
      for (const size of sizes)
        printRow(name, size, ...(await inLab(async (lab) => play(await shape(lab, size), size))));
    }
  },
};

async function play({ site, targets, change }: Scene, size: number): Promise<Cell[]> {
  const first = await site.time("run");
  for (const target of targets) expectCount("accounts", await target.titled("Title"), size);
  const later = [await site.time("run"), await site.time("run")];
  await change();
  later.push(await site.time("run"));
  for (const target of targets)
    expectCount("promotions", await target.titled(PROMOTED), Math.ceil(size / 100));

  const floor = await timeLdapadds(targets);
  return [
    inSeconds(first.seconds),
    floor > 0 ? rounded(first.seconds / floor) : "",
    inSeconds(first.cpuSeconds),
    inMegabytes(first.megabytes),
    ...later.map(({ seconds }) => inSeconds(seconds)),
  ];
}

async function timeLdapadds(targets: readonly Target[]): Promise<number> {
  let seconds = 0;
  for (const target of targets) seconds += (await target.timeLdapadd?.()) ?? 0;
  return seconds;
}
