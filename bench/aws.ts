// Prices a stack from its requests at two sizes, and along the line through them.
import { deployCompany } from "../test/kit/rig/company.js";
import { total } from "../test/kit/rig/meter.js";
import { type Cases, countCases } from "./aws/cases.ts";
import { type Counts, combined, dollarsFor, SERVICES } from "./aws/prices.ts";
import type { Benchmark } from "./benchmark.ts";
import { inLab } from "./lab/lab.ts";
import { printHead, printRow } from "./lab/table.ts";

const EXTRAPOLATED = [10_000, 100_000];

const COLUMNS = {
  Requests: "requests",
  "Write units": "writeUnits",
  "Read units": "readUnits",
  Transitions: "transitions",
  Invocations: "invocations",
  "Lambda GB-s": "gigabyteSeconds",
};

export const benchmark: Benchmark = {
  sizes: [2000, 8000],
  async run({ sizes: [few, many] }) {
    if (!few || !many) throw new Error("Give two sizes, as in aws=1000,4000");
    const [small, large] = await inLab(async (lab) => {
      const company = await deployCompany({ server: { syncprov: true, sessionLog: 10_000 } });
      lab.atEnd(() => company.stop());
      // Cold starts would otherwise count against the smaller size.
      await countCases(company, 100);
      return [await countCases(company, few), await countCases(company, many)] as const;
    });
    printCases([few, many, ...EXTRAPOLATED], (size) => {
      const cases = alongLine(small, large, (size - few) / (many - few));
      return size > many ? noLessThan(large, cases) : cases;
    });
    printPerPerson(alongLine(small, large, 1 / (many - few)), small, few);
  },
};

/** At 0 this gives `small`, and at 1 `large`. */
function alongLine(small: Cases, large: Cases, place: number): Cases {
  const between = (name: string, counts: Counts) =>
    combined([1 - place, counts], [place, large.get(name) ?? {}]);
  return new Map([...small].map(([name, counts]) => [name, between(name, counts)]));
}

/** Noise in a time that does not grow would otherwise carry it below zero. */
function noLessThan(least: Cases, cases: Cases): Cases {
  const raised = (name: string, counts: Counts) =>
    Object.fromEntries(
      Object.entries(counts).map(([path, count]) => [
        path,
        Math.max(count, least.get(name)?.[path] ?? 0),
      ]),
    );
  return new Map([...cases].map(([name, counts]) => [name, raised(name, counts)]));
}

function printCases(sizes: readonly number[], at: (size: number) => Cases): void {
  printHead(["People", "Case"], [...Object.keys(COLUMNS), ...SERVICES, "Total"]);
  for (const size of sizes) {
    for (const [name, counts] of at(size)) {
      const dollars = dollarsFor(counts);
      dollars.push(dollars.reduce((sum, part) => sum + part));
      const amounts = Object.values(COLUMNS).map((path) => figure(total(counts, path)));
      printRow(size, name, ...amounts, ...dollars.map((part) => `$${figure(part)}`));
    }
  }
}

/** The counts that grow with the number of people. */
function printPerPerson(oneMore: Cases, small: Cases, size: number): void {
  printHead(["Case", "Count"], ["For each person", "Fixed"]);
  for (const name of [
    "first sync",
    "one change",
    "full run",
    "verification",
    "idle poll of the directory",
  ]) {
    const counts = small.get(name) ?? {};
    const slopes = combined([1, oneMore.get(name) ?? {}], [-1, counts]);
    for (const [path, slope] of Object.entries(slopes).sort()) {
      if (slope < 1e-9) continue;
      printRow(name, path, figure(slope), figure((counts[path] ?? 0) - slope * size));
    }
  }
}

function figure(amount: number): string {
  const digits =
    Math.abs(amount) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return Number(amount.toFixed(9)).toLocaleString("en", digits);
}
