import type { ConnectorPlan } from "../../config/topology.ts";
import type { Connector } from "../../connectors/contract.ts";
import { isTarget } from "../../engine/follow-up/consequences.ts";
import { CredentialsRejected, messageOf, RejoinError } from "../../model/errors.ts";
import { getHealth, type Health, putHealth } from "../../store/records/connectors.ts";
import { leaseHolder } from "../../store/records/lease.ts";
import {
  needsFullRead,
  noticedAt,
  type ReadState,
  watchReadState,
  withoutCheckpoint,
} from "../../store/records/reads.ts";
import type { Runtime } from "../runtime.ts";
import { queueChanges } from "./change-search.ts";
import { Fingerprint } from "./fingerprint.ts";

/** With this many polls waiting on the queue, one full read costs less than keeping track of them. */
const MOST_QUEUED_POLLS = 1000;

export interface Look {
  readonly state: ReadState;
  /** `deferred`: a run is reading it or must do so first, or it is too soon for another scan. */
  readonly outcome: "unchanged" | "changed" | "deferred" | "paused" | "failed";
  readonly error?: string;
  /** The last look failed, and this one did not. */
  readonly isBack?: boolean;
}

/** Looks at a connected system from outside any run. */
export async function look(
  runtime: Runtime,
  plan: ConnectorPlan,
  scanSeconds: number,
): Promise<Look> {
  const { table } = runtime.home;
  const { state, replace } = await watchReadState(table, plan.name);
  const health = (await getHealth(table, [plan.name])).get(plan.name) ?? {};
  if (await mustWait(runtime, plan, state, health, scanSeconds))
    return { state, outcome: "deferred" };

  const { polledAt, error, unreachable: isBack } = health;
  await putHealth(table, plan.name, { ...health, busyUntil: runtime.deadline() });
  try {
    const connector = await runtime.connect(plan);
    if (needsFullRead(state, plan.readDigest)) {
      // Only a run can read it now, but one that failed need not sit out its rest once it is back.
      await connector.check();
      await putHealth(table, plan.name, { polledAt, error });
      return { state, outcome: "deferred", isBack };
    }
    const next = await stateAfterLooking(runtime, plan, connector, state);
    const isStored = JSON.stringify(next) === JSON.stringify(state) || (await replace(next));
    await putHealth(table, plan.name, { polledAt: runtime.now() });
    if (!isStored) return { state, outcome: "deferred", isBack };
    const isNews = next.noticedAt !== state.noticedAt || next.queued !== state.queued;
    return { state: next, outcome: isNews ? "changed" : "unchanged", isBack };
  } catch (thrown) {
    await putHealth(table, plan.name, {
      polledAt,
      error: messageOf(thrown),
      unreachable: true,
      rejected: thrown instanceof CredentialsRejected || undefined,
    });
    if (!(thrown instanceof RejoinError)) throw thrown;
    return { state, outcome: "failed", error: thrown.message };
  }
}

async function mustWait(
  { home, now }: Runtime,
  plan: ConnectorPlan,
  state: ReadState,
  { busyUntil = 0, polledAt = 0, error, rejected }: Health,
  scanSeconds: number,
): Promise<boolean> {
  // Two polls at once would do no harm, but a slow scan would be begun again by each.
  if (now() < busyUntil) return true;
  // What is read from a target during a run may be older than that run's writes to it. The lease is
  // looked at after the state, so a run that starts later will have changed the state by then.
  if (plan.spaces.some(isTarget) && (await leaseHolder(home, now()))) return true;
  // A new token must not wait for the next scan.
  if (rejected) return false;
  if (needsFullRead(state, plan.readDigest)) return error === undefined;
  return (
    state.fingerprint !== undefined && now() - polledAt < (plan.scanSeconds ?? scanSeconds) * 1000
  );
}

async function stateAfterLooking(
  runtime: Runtime,
  plan: ConnectorPlan,
  connector: Connector,
  state: ReadState,
): Promise<ReadState> {
  const forFullRead = (distrust?: string) => ({
    ...withoutCheckpoint(state),
    distrust,
    noticedAt: noticedAt(state) ?? runtime.now(),
  });
  if (connector.changes && state.checkpoint !== undefined) {
    if ((state.queued?.length ?? 0) >= MOST_QUEUED_POLLS) return forFullRead();
    const next = await queueChanges(runtime, plan, connector.changes, state, {
      alwaysSweeps: false,
    });
    return next.checkpoint === undefined ? forFullRead(next.distrust) : next;
  }
  return (await Fingerprint.of(connector.read())) === state.fingerprint ? state : forFullRead();
}
