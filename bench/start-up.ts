// How long the command takes to answer, and each Lambda's bundle to load in a new process.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Benchmark } from "./benchmark.ts";
import { COMMAND, secondsFor } from "./lab/measure.ts";
import { inMilliseconds, printHead, printRow } from "./lab/table.ts";
import { bestOf } from "./lab/trials.ts";

const BUNDLES = ["dist/cdk/handlers", "dist/cdk/console"];
/** The other files there are chunks, which have a hash in their names. */
const HANDLER = /^[a-z-]+\.mjs$/;
const TIMED_IMPORT = `const start = performance.now();
  await import(process.argv[1]);
  console.log((performance.now() - start) / 1000);`;

export const benchmark: Benchmark = {
  sizes: [],
  async run() {
    printHead(["Start of"], ["Time"]);
    await print("Node alone", () => secondsFor(async () => node("--eval", "0")));
    await print("`rejoin --help`", () => secondsFor(async () => node(COMMAND, "--help")));
    for (const folder of BUNDLES) {
      for (const file of readdirSync(folder).filter((name) => HANDLER.test(name)))
        await print(`\`${file}\`, once Node runs`, async () => secondsToLoad(join(folder, file)));
    }
  },
};

async function print(name: string, trial: () => Promise<number>): Promise<void> {
  const { seconds } = await bestOf(async () => ({ seconds: await trial() }));
  printRow(name, inMilliseconds(seconds));
}

function secondsToLoad(file: string): number {
  const { href } = pathToFileURL(resolve(file));
  return Number(node("--input-type=module", "--eval", TIMED_IMPORT, href));
}

function node(...words: string[]): string {
  return execFileSync(process.execPath, words, { encoding: "utf8", stdio: "pipe" });
}
