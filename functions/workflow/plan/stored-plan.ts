import { DAY_MS } from "../../model/calendar.ts";
import { RejoinError } from "../../model/errors.ts";
import { LANES } from "../../model/ids.ts";
import type { Report } from "../../model/run.ts";
import {
  getPlanHead,
  type PlanHead,
  putPlanHead,
  removePlan,
  removeSavedChanges,
  scanPlanHeads,
  scanRefusals,
} from "../../store/records/plans.ts";
import type { Context } from "../batch/batch.ts";

// What the start and the end of a run do about stored plans.

/** Claims the plan that the request names, if it names one, and journals its use. */
export async function takeUpPlan({ table, run, ledger }: Context): Promise<void> {
  const { plan } = run.request;
  if (plan === undefined) return;
  const head = await getPlanHead(table, plan);
  if (!head?.contents || (head.run ?? run.id) !== run.id) {
    throw new RejoinError(`No plan ${plan} is waiting. Apply a plan with rejoin run --plan FILE.`);
  }
  const { digest, topology, changes } = head.contents;
  if (topology !== run.topology) {
    throw new RejoinError("The topology has changed since the plan was made. Make it again.");
  }
  await putPlanHead(table, { ...head, run: run.id });
  for (const [space, count] of Object.entries(changes)) {
    for (const lane of LANES) ledger.enqueueBucket("closePlan", space, lane, count / LANES.length);
  }
  ledger.note({ kind: "decision", by: head.by, action: "apply", about: `the plan ${digest}` });
  await ledger.commit();
}

export async function reportOnPlan({ table, run }: Context): Promise<Report["plan"]> {
  const head =
    run.request.plan === undefined ? undefined : await getPlanHead(table, run.request.plan);
  if (!head?.contents || head.run !== run.id) return undefined;
  let refused = 0;
  for await (const refusals of scanRefusals(table, head.id)) refused += refusals.length;
  const changes = Object.values(head.contents.changes).reduce((sum, count) => sum + count, 0);
  return { digest: head.contents.digest, changes, refused };
}

/** The refusals of a used plan stay for whoever applied it, who removes them on reading. */
export async function tidyPlans(context: Context): Promise<void> {
  const { table, run } = context;
  for await (const heads of scanPlanHeads(table)) {
    for (const head of heads) {
      if (head.run !== run.id && isAbandoned(context, head)) await removePlan(table, head.id);
      else if (head.run !== undefined) await removeSavedChanges(table, head.id);
    }
  }
}

function isAbandoned({ runtime }: Context, { process, storedAt }: PlanHead): boolean {
  const hasDied = process !== undefined && runtime.home.presence?.isAlive(process) === false;
  return hasDied || runtime.now() - storedAt > DAY_MS;
}
