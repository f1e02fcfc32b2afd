import { join } from "node:path";
import { expect } from "vitest";
import { applyPlan } from "../../functions/operations/plan/apply.ts";
import { plan } from "../../functions/operations/plan/plan.ts";
import { savePlan } from "../../functions/operations/plan/save.ts";
import { expectAtRest, recordedRun } from "./at-rest.js";
import { accountRules, hrFile } from "./company.js";
import { all, openSite } from "./site.js";
import { parseLdif } from "./slapd.js";

export const PLAN_FILE = "next.plan";

/** Saves a plan in the site's folder, and gives its text. */
export async function save(site, request = {}) {
  const planned = await plan(site, request);
  try {
    await savePlan(site.topology, planned, request, join(site.folder, PLAN_FILE));
  } finally {
    await planned.close();
  }
  return site.read(PLAN_FILE);
}

/** Applies it, and gives the report with the `writes`, and the reasons for what was `refused` by name. */
export async function apply(site, options) {
  const start = (request) => recordedRun(site, { ...request, ...options });
  const applied = await applyPlan(site, join(site.folder, PLAN_FILE), "reviewer", start);
  const refusals = await all(applied.refused());
  await applied.close();
  const refused = refusals.map(({ type, name, reason, partly }) => [
    `${type} ${name.split(",")[0]}`,
    partly ? `partly: ${reason}` : reason,
  ]);
  return { ...applied.report, refused: Object.fromEntries(refused) };
}

/** All that stored plans take up in the table. */
export async function planRecords({ home }) {
  const items = (await all(home.table.everything())).flat();
  return items.filter(({ partition }) => /^plans$|^plan#/.test(partition));
}

/** An HR file that feeds an LDIF file, after a first run with these rows. */
export async function book(rows, { rules, tuning } = {}) {
  const file = {
    name: "plans",
    metaverse: { person: { attributes: { manager: { ref: "person" } } } },
    connectors: {
      hr: hrFile(),
      book: { kind: "ldif", path: "book.ldif", objects: { person: accountRules(rules) } },
    },
  };
  const site = await openSite(file, { tuning });
  await site.write("book.ldif", "");
  await site.csv(rows);
  await site.run();
  const each = async (attribute) => {
    const entries = parseLdif(await site.read("book.ldif"));
    return Object.fromEntries(entries.map((one) => [one.employeeNumber, `${one[attribute]}`]));
  };
  const append = async (ldif) => site.write("book.ldif", `${await site.read("book.ldif")}${ldif}`);
  return { site, each, append };
}

export async function applyWhole(site) {
  await save(site);
  const report = await apply(site);
  expect([report.error, report.refused, report.status]).toEqual([undefined, {}, "ok"]);
  await expectAtRest(site);
  return report;
}
