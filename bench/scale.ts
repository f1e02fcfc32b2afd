// Whether time and memory hold at a million: the first sync of `hr`, and nothing else.
import type { Benchmark } from "./benchmark.ts";
import { openCompany, timeFirstSync } from "./lab/company.ts";
import { inLab } from "./lab/lab.ts";
import { inMegabytes, inSeconds, printHead, printRow } from "./lab/table.ts";

export const benchmark: Benchmark = {
  sizes: [100_000, 1_000_000],
  async run({ sizes }) {
    printHead(["People"], ["First sync", "µs a person", "Memory"]);
    for (const size of sizes) {
      const { seconds, megabytes } = await inLab(async (lab) =>
        timeFirstSync(await openCompany(lab, size)),
      );
      printRow(
        size,
        inSeconds(seconds),
        Math.round((seconds * 1e6) / size),
        inMegabytes(megabytes),
      );
    }
  },
};
