import type { ConnectorPlan } from "../../config/topology.ts";
import { isTarget } from "../../engine/follow-up/consequences.ts";
import { getHealth, putHealth } from "../../store/records/connectors.ts";
import { anyHasOpenIntents } from "../../store/records/intents.ts";
import { awaitsRun, getReadState, putReadState } from "../../store/records/reads.ts";
import { ConnectorDown, type Context, connectorNamed, reaching } from "../batch/batch.ts";
import { keySuppliersOf } from "../batch/obstacles.ts";
import { queueChanges } from "./change-search.ts";
import { readInFull } from "./full-read.ts";

/** Reads a connector: what changed where it can say so, and otherwise everything. */
export async function poll(context: Context, name: string): Promise<void> {
  const { runtime, table, topology } = context;
  const plan = connectorNamed(topology, name);
  if (await isLeftToItsPoller(context, plan)) return;
  try {
    await reaching(name, () => read(context, plan));
  } catch (error) {
    if (error instanceof ConnectorDown) {
      const before = (await getHealth(table, [name])).get(name);
      await putHealth(table, name, { ...before, error: error.message, busyUntil: undefined });
    }
    throw error;
  }
  await putHealth(table, name, { polledAt: runtime.now() });
}

/**
 * A source that can only be scanned is not scanned again for every change in a target. Nor is a
 * target that is scanned rarely, since it is asked about each account before that is made.
 */
async function isLeftToItsPoller(context: Context, plan: ConnectorPlan) {
  const { table, run, topology } = context;
  if (!run.request.scheduled || (await mustReadAll(context, plan))) return false;
  const suppliesOthers = topology.spaces.some((target) =>
    keySuppliersOf(topology, target).some(({ connector }) => connector === plan.name),
  );
  if (suppliesOthers || (plan.spaces.some(isTarget) && !plan.scanSeconds)) return false;
  const state = await getReadState(table, plan.name);
  return state.fingerprint !== undefined && !awaitsRun(state, plan.readDigest);
}

async function read(context: Context, plan: ConnectorPlan): Promise<void> {
  const { runtime, table, run, ledger } = context;
  const connector = await runtime.connect(plan);
  const search = (await mustReadAll(context, plan)) ? undefined : connector.changes;
  if (!search) return readInFull(context, plan, connector);

  const before = await getReadState(table, plan.name);
  const state = await queueChanges(runtime, plan, search, before, {
    alwaysSweeps: !run.request.scheduled,
  });
  if (state.checkpoint === undefined) return readInFull(context, plan, connector, state.distrust);
  if (state.queued?.length || state.owesSweep) ledger.request("drain", plan.name);
  ledger.writeAfterwards(putReadState(plan.name, { ...state, epoch: run.epoch }));
}

/** Whether a write happened must not hang on a log, which can lag behind its server. */
async function mustReadAll({ table, run }: Context, { spaces }: ConnectorPlan): Promise<boolean> {
  return run.request.mode === "full" || anyHasOpenIntents(table, spaces);
}
