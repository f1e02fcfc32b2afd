import { join } from "node:path";
import { applyPlan } from "../../functions/operations/plan/apply.ts";
import { plan } from "../../functions/operations/plan/plan.ts";
import { savePlan } from "../../functions/operations/plan/save.ts";
import { recordedRun } from "./at-rest.js";
import { all } from "./site.js";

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
