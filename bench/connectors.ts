// Times each connector alone, in and out, beside the native tool of its system.
// Usage: npm run bench:connectors -- [KIND…] [SIZE…]
import { readdirSync } from "node:fs";
import type { Contest, Heat } from "./connectors/contest.ts";
import { secondsFor } from "./measure.ts";

const TRIES = 3;
const SUFFIX = ".contest.ts";

const words = process.argv.slice(2);
const chosenSizes = words.map(Number).filter(Number.isInteger);
const chosenKinds = words.filter((word) => !Number.isInteger(Number(word)));
const kinds = readdirSync(new URL("connectors", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

console.log("| Connector | Objects | Way | Native tool | Its time | Ours | Ratio |");
console.log("| --- | --: | --- | --- | --: | --: | --: |");
for (const kind of chosenKinds.length > 0 ? chosenKinds : kinds) {
  const { contests }: { contests: Contest[] } = await import(`./connectors/${kind}${SUFFIX}`);
  for (const contest of contests) {
    for (const count of chosenSizes.length > 0 ? chosenSizes : [1000, 100_000])
      await hold(contest, count);
  }
}

async function hold({ connector, prepare }: Contest, count: number): Promise<void> {
  const arena = await prepare(count);
  try {
    for (const heat of arena.heats) {
      const { native, ours } = await bestTimes(heat, count);
      const times = [native, ours].map((seconds) => `${Math.round(seconds * 1000)} ms`);
      const cells = [connector, count.toLocaleString("en"), heat.direction, heat.tool, ...times];
      console.log(`| ${cells.join(" | ")} | ${(ours / native).toFixed(1)} |`);
    }
  } finally {
    await arena.close();
  }
}

async function bestTimes(heat: Heat, count: number) {
  const best = { native: Number.POSITIVE_INFINITY, ours: Number.POSITIVE_INFINITY };
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const side of ["native", "ours"] as const) {
      await heat.reset?.();
      const seconds = await secondsFor(async () => {
        const handled = await heat[side]();
        if (handled !== count) throw new Error(`${side} handled ${handled} of ${count} objects`);
      });
      best[side] = Math.min(best[side], seconds);
    }
  }
  return best;
}
