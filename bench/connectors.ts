// Times each connector alone, in and out, beside the native tool of its system.
import { readdirSync } from "node:fs";
import { type Benchmark, chosenAmong, expectCount } from "./benchmark.ts";
import type { Contest, Heat } from "./connectors/contest.ts";
import { inLab } from "./lab/lab.ts";
import { secondsFor } from "./lab/measure.ts";
import { inMilliseconds, printHead, printRow } from "./lab/table.ts";
import { bestOf } from "./lab/trials.ts";

const SUFFIX = ".contest.ts";
const KINDS = readdirSync(new URL("connectors", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

export const benchmark: Benchmark = {
  sizes: [1000, 100_000],
  async run({ sizes, part }) {
    const ratios = sizes.map((size) => `Ratio at ${size.toLocaleString("en")}`);
    printHead(["Connector", "Way", "Beside"], [...ratios, "Our time at the last"]);
    for (const kind of chosenAmong(KINDS, part)) {
      const { contests }: { contests: Contest[] } = await import(`./connectors/${kind}${SUFFIX}`);
      for (const contest of contests) await hold(contest, sizes);
    }
  },
};

async function hold({ connector, prepare }: Contest, sizes: readonly number[]): Promise<void> {
  const bySize = [];
  for (const size of sizes)
    bySize.push(await inLab(async (lab) => timeHeats(await prepare(lab, size), size)));
  for (const { direction, tool } of bySize[0]?.toReversed() ?? []) {
    const results = bySize.map((heats) => heats.find((heat) => heat.direction === direction));
    const ratios = results.map((result) => result?.ratio.toFixed(1) ?? "");
    const last = results.at(-1);
    printRow(connector, direction, tool, ...ratios, last ? inMilliseconds(last.seconds) : "");
  }
}

async function timeHeats(heats: readonly Heat[], count: number) {
  const results = [];
  for (const heat of heats) {
    const native = await bestOf(() => timeSide(heat, "native", count));
    const { seconds } = await bestOf(() => timeSide(heat, "ours", count));
    results.push({ ...heat, seconds, ratio: seconds / native.seconds });
  }
  return results;
}

async function timeSide(heat: Heat, side: "native" | "ours", count: number) {
  await heat.reset?.();
  const seconds = await secondsFor(async () =>
    expectCount(`objects on the side of ${side}`, await heat[side](), count),
  );
  return { seconds };
}
