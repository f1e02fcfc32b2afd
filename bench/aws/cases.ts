// What a deployed stack asks of AWS in each case, counted on the rig.
import { setTimeout as sleep } from "node:timers/promises";
import type { deployCompany } from "../../test/kit/rig/company.js";
import { expectCount } from "../benchmark.ts";
import { oldAccountsOf, oneIn, workforce } from "../lab/people.ts";
import { type Counts, combined } from "./prices.ts";

export type Cases = Map<string, Counts>;
type Company = Awaited<ReturnType<typeof deployCompany>>;

const DAYS_IN_A_MONTH = 30;
const MINUTES = { minute: 1, hour: 60, day: 1440 };
const SECRET_CACHE_MINUTES = 5;
const SETTLE_MS = 12_000;
const MONTHLY = /^cron\(\d+ \d+ \d+ \* \? \*\)$/;
const WEEKLY = /^cron\(\d+ \d+ \? \* [A-Z]{3} \*\)$/;

export async function countCases(company: Company, size: number): Promise<Cases> {
  const { directory, pollOf, fullRun, verification } = company;
  const rows = workforce(size);
  const count = (schedules: readonly object[]) => countFirings(company, schedules);
  await company.reset();
  await directory.write(oldAccountsOf(oneIn(10, rows)));
  const [hr, accounts] = [pollOf("hr"), pollOf("directory")];

  await company.csv(rows);
  const first = await count([hr, accounts]);
  const managed = (await directory.entries("(&(manager=*)(title=*))")).length;
  expectCount("finished accounts", managed, size - 1);
  // A change search looks back a little, so the writes of the first sync must lie behind it.
  await sleep(SETTLE_MS);
  await count([accounts, accounts]);
  const [idleFile, idleDirectory] = [await count([hr]), await count([accounts])];
  const verified = await count([verification]);
  await company.csv(rows.map((row, index) => (index === 1 ? { ...row, Title: "Lead" } : row)));
  const change = await count([hr, accounts]);
  const full = await count([fullRun]);
  const storedBytes = company.storedBytes();
  const month = combined(
    [timesInAMonth(hr), idleFile],
    [timesInAMonth(accounts), idleDirectory],
    [timesInAMonth(fullRun), full],
    [timesInAMonth(verification), verified],
    [(DAYS_IN_A_MONTH * MINUTES.day) / SECRET_CACHE_MINUTES, { "requests/secretsmanager": 1 }],
    [1, { byteMonths: storedBytes }],
  );
  return new Map([
    ["first sync", { ...first, storedBytes }],
    ["one change", change],
    ["idle poll of the file", idleFile],
    ["idle poll of the directory", idleDirectory],
    ["full run", full],
    ["verification", verified],
    ["idle month", month],
  ]);
}

/** Fires each schedule in turn, and counts all that follows. */
async function countFirings(company: Company, schedules: readonly object[]): Promise<Counts> {
  for (const schedule of schedules) {
    for (const { output, error } of await company.stack.fire(schedule)) {
      if (error || output.status === "attention") throw error ?? new Error("A run needs attention");
    }
  }
  return company.counted();
}

function timesInAMonth({ expression }: { expression: string }): number {
  if (MONTHLY.test(expression)) return 1;
  if (WEEKLY.test(expression)) return DAYS_IN_A_MONTH / 7;
  for (const [unit, minutes] of Object.entries(MINUTES)) {
    const amount = new RegExp(`^rate\\((\\d+) ${unit}s?\\)$`).exec(expression)?.[1];
    if (amount) return (DAYS_IN_A_MONTH * MINUTES.day) / (Number(amount) * minutes);
  }
  throw new Error(`Cannot tell how often ${expression} fires`);
}
