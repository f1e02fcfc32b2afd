// Usage: npm run bench -- [NAME[/PART][=SIZE,…]]…
import { type Benchmark, chosenAmong } from "./benchmark.ts";
import { sharedLab } from "./lab/lab.ts";
import { describeMachine } from "./lab/machine.ts";
import { secondsFor } from "./lab/measure.ts";

/** Each has a file of its name. */
const NAMES = [
  "start-up",
  "directories",
  "hr",
  "commands",
  "console",
  "shapes",
  "changes",
  "latency",
  "group",
  "leavers",
  "connectors",
  "scale",
  "aws",
];

function parse(word: string) {
  const [, name, part, sizes] = /^([^/=]+)(?:\/([^=]+))?(?:=(\d+(?:,\d+)*))?$/.exec(word) ?? [];
  chosenAmong(NAMES, name ?? word);
  return { name, part, sizes: sizes?.split(",").map(Number) };
}

async function hold({ name, part, sizes }: ReturnType<typeof parse>): Promise<void> {
  console.log(`\n## ${name}`);
  const { benchmark }: { benchmark: Benchmark } = await import(`./${name}.ts`);
  const seconds = await secondsFor(() => benchmark.run({ sizes: sizes ?? benchmark.sizes, part }));
  console.log(`\nThis took ${seconds.toFixed(0)} s.`);
}

const words = process.argv.slice(2);
const choices = (words.length > 0 ? words : NAMES).map(parse);
console.log(describeMachine());
for (const choice of choices) {
  // A failure must not cost the figures of those that follow.
  await hold(choice).catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
}
await sharedLab.close();
