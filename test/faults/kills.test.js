import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { listRuns } from "../../functions/operations/status.ts";
import { hasOpenIntents } from "../../functions/store/records/intents.ts";
import { listName, listsWithWork } from "../../functions/store/records/work.ts";
import { turnsOf } from "../../functions/workflow/schedule.ts";
import { expectAtRest } from "../kit/at-rest.js";
import { hasSlapd } from "../kit/slapd.js";
import { chanceFrom } from "../simulation/chance.js";
import { changingCompany } from "./changing-company.js";
import { startWatched } from "./watched-command.js";

// REJOIN_KILLS=200 npx vitest run test/faults/kills.test.js
const KILLS = Number(process.env.REJOIN_KILLS ?? 3);
const SEED = Number(process.env.REJOIN_SEED ?? 1);

test.skipIf(!hasSlapd)(
  `${KILLS} kills of runs at work, from seed ${SEED}, lose and duplicate nothing`,
  { timeout: 60_000 + KILLS * 20_000 },
  async () => {
    const company = await changingCompany({ seed: SEED });
    const { site } = company;
    const chance = chanceFrom(SEED);
    const struck = [];
    let workMs = await finish(company);

    while (struck.length < KILLS) {
      // A run may meet only what the last one left, or that and a changed feed.
      if (chance.happens(0.8)) await company.change();
      const ending = await runFor(site, chance.below(workMs));
      expect([null, 0], ending.stderr).toContain(ending.status);
      const [last] = await listRuns(site, 1);
      if (ending.status === null && last.status === "interrupted") struck.push(await stepOf(site));
      await company.expectSafe();
      if (chance.happens(0.25)) workMs = (workMs + (await finish(company))) / 2;
    }

    await finish(company);
    await expectAtRest(site);
    const files = await readdir(site.folder);
    expect(files.sort()).toEqual([".rejoin", "book.csv", "hr.csv", "rejoin.yaml"]);
    if (process.env.REJOIN_KILLS) console.table(tallyOf(struck));
  },
);

/** One undisturbed run must put everything right. Gives how long it worked. */
async function finish(company) {
  const { status, stderr, workMs } = await runFor(company.site);
  expect(status, stderr).toBe(0);
  await company.expectAsFed();
  return workMs;
}

/** The time counts from when the command asks for the lease, so no kill is spent on its start-up. */
async function runFor(site, killAfterMs) {
  const { child, asking, ended } = startWatched(site, "run");
  await asking;
  const began = performance.now();
  if (killAfterMs !== undefined) setTimeout(() => child.kill("SIGKILL"), killAfterMs).unref();
  return { ...(await ended), workMs: performance.now() - began };
}

/** Where a killed run had got to. */
async function stepOf({ topology, home: { table } }) {
  const pending = await listsWithWork(table);
  const turn = turnsOf(topology).find(({ step, subject }) => pending.has(listName(step, subject)));
  const open = await Promise.all(topology.spaces.map(({ id }) => hasOpenIntents(table, id)));
  return `${turn?.step ?? "begin or report"}${open.includes(true) ? ", with open intents" : ""}`;
}

function tallyOf(steps) {
  const counts = {};
  for (const step of steps.sort()) counts[step] = (counts[step] ?? 0) + 1;
  return counts;
}
