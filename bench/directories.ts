// One directory is copied to another, and both are followed by syncrepl.
import { type Benchmark, expectCount } from "./benchmark.ts";
import { type Directory, edit, openDirectory, SYNCREPL } from "./lab/directory.ts";
import { inLab, type Lab } from "./lab/lab.ts";
import { timeLdapadd } from "./lab/ldapadd.ts";
import { type Measurement, secondsFor } from "./lab/measure.ts";
import { attributesAt, dnAt, entryAt, listOf, oneIn, PROMOTED } from "./lab/people.ts";
import { openSite } from "./lab/site.ts";
import { inMegabytes, inSeconds, printHead, printRow } from "./lab/table.ts";
import { copyOfPeople } from "./lab/topologies.ts";
import { bestOf } from "./lab/trials.ts";

const MOST_FOR_THREE_TRIALS = 20_000;

interface Result extends Measurement {
  readonly name: string;
  /** What `ldapadd` took in the same trial. */
  readonly floor: number;
}

export const benchmark: Benchmark = {
  sizes: [20_000, 200_000],
  async run({ sizes }) {
    printHead(["Entries", "Case"], ["Time", "`ldapadd`", "Times `ldapadd`", "CPU", "Memory"]);
    for (const size of sizes) {
      for (const result of await bestAt(size)) {
        const { name, seconds, floor, cpuSeconds, megabytes } = result;
        const times = [inSeconds(seconds), inSeconds(floor), ratioOf(result).toFixed(2)];
        printRow(size, name, ...times, inSeconds(cpuSeconds), inMegabytes(megabytes));
      }
    }
  },
};

const ratioOf = ({ seconds, floor }: Result) => seconds / floor;

async function bestAt(size: number): Promise<Iterable<Result>> {
  const best = new Map<string, Result>();
  for (let left = size > MOST_FOR_THREE_TRIALS ? 1 : 3; left > 0; left--) {
    for (const result of await inLab((lab) => trial(lab, size))) {
      if (ratioOf(result) <= ratioOf(best.get(result.name) ?? result))
        best.set(result.name, result);
    }
  }
  return best.values();
}

async function trial(lab: Lab, size: number): Promise<Result[]> {
  const [source, target] = [await openDirectory(lab), await openDirectory(lab)];
  const site = await openSite(lab, copyOfPeople(source, target));
  const ldif = listOf(size, entryAt).join("");
  // The faster of two, so that a slow load cannot flatter us.
  const floor = Math.min(
    await secondsFor(() => source.write(ldif)),
    await timeLdapadd(SYNCREPL, ldif),
  );

  const cases = new Map([["first sync", await site.time("run")]]);
  await expectAlike(source, target);
  cases.set("second run", await site.time("run"));
  cases.set("no change", await bestOf(() => site.time("run")));
  await source.write(changesAmong(listOf(size, dnAt)));
  cases.set("1% changed, with deletes", await site.time("run"));
  await expectAlike(source, target);
  return [...cases].map(([name, measurement]) => ({ name, floor, ...measurement }));
}

/** One in a hundred is modified, and then one in a thousand is deleted. */
function changesAmong(dns: readonly string[]): string {
  const modifies = oneIn(100, dns).map((dn) => edit(dn, "replace", "title", PROMOTED));
  const deletes = oneIn(1000, dns.slice(1)).map((dn) => `dn: ${dn}\nchangetype: delete\n\n`);
  return [...modifies, ...deletes].join("");
}

async function expectAlike(source: Directory, target: Directory): Promise<void> {
  const [wanted, found] = await Promise.all([entriesOf(source), entriesOf(target)]);
  expectCount("entries", found.length, wanted.length);
  const known = new Set(wanted);
  expectCount("entries that differ", found.filter((entry) => !known.has(entry)).length, 0);
}

async function entriesOf(directory: Directory): Promise<string[]> {
  const ldif = await directory.ldif("(uid=*)", ...Object.keys(attributesAt(0)));
  return ldif.split("\n\n").map((entry) => entry.split("\n").sort().join("\n"));
}
