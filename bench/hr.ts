// An HR file feeds a directory.
import { type Benchmark, expectCount } from "./benchmark.ts";
import { type Company, openCompany, syncedCompany } from "./lab/company.ts";
import { countedRun } from "./lab/counted-run.ts";
import { inLab } from "./lab/lab.ts";
import { timeLdapaddOf } from "./lab/ldapadd.ts";
import type { Measurement } from "./lab/measure.ts";
import { PROMOTED, withPromotions } from "./lab/people.ts";
import { type Cell, printBySize, printHead, printRow, rounded } from "./lab/table.ts";

export const benchmark: Benchmark = {
  sizes: [1000, 20_000, 200_000],
  async run({ sizes }) {
    const times = new Map<number, Map<string, Measurement>>();
    const summaries: Cell[][] = [];
    for (const size of sizes) {
      const firstPlan = await inLab(async (lab) =>
        (await openCompany(lab, size)).site.time("plan"),
      );
      const company = await syncedCompany(size);
      const { firstSync, directory } = company;
      const later = await timeLaterRuns(company);
      times.set(size, new Map([["first `plan`", firstPlan], ["first sync", firstSync], ...later]));
      const { writes, bytes } = await countSavingAgain(company);
      const ratio = rounded(firstSync.seconds / (await timeLdapaddOf(directory)));
      summaries.push([size, Math.round((firstSync.seconds * 1e6) / size), ratio, writes, bytes]);
    }
    printBySize("people", times);
    const ofFirstSync = ["First sync: µs a person", "Times `ldapadd`"];
    printHead(["People"], [...ofFirstSync, "Saved again: items stored", "Bytes"]);
    for (const summary of summaries) printRow(...summary);
  },
};

async function timeLaterRuns({ rows, site, directory }: Company) {
  const times = new Map<string, Measurement>();
  times.set("second run", await site.time("run"));
  times.set("no change", await site.time("run"));
  await site.save(rows);
  times.set("the same file, saved again", await site.time("run"));
  await site.save(withPromotions(rows));
  times.set("1% changed", await site.time("run"));
  expectCount(
    "promotions",
    await directory.count(`(title=${PROMOTED})`),
    Math.ceil(rows.length / 100),
  );
  times.set("`run --full`", await site.time("run", "--full"));
  return times;
}

async function countSavingAgain({ rows, site }: Company) {
  await site.save(withPromotions(rows));
  const opened = await site.open();
  return (await countedRun(opened).finally(() => opened.home.close())).store;
}
