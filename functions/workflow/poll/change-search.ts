import type { ConnectorPlan } from "../../config/topology.ts";
import type { ChangeSearch } from "../../connectors/contract.ts";
import { spaceId } from "../../model/ids.ts";
import { getGates } from "../../store/records/brake.ts";
import { getRejects, type ReadState, withoutCheckpoint } from "../../store/records/reads.ts";
import { listName, listsWithWork } from "../../store/records/work.ts";
import type { Table } from "../../store/table.ts";
import { spaceNamed } from "../batch/batch.ts";
import type { Runtime } from "../runtime.ts";
import { Outbox } from "./outbox.ts";
import { areOwnWrites } from "./own-writes.ts";
import { anchorsAt, mayReplaceOthers, rollCallInto, sweepInto } from "./sweep.ts";

/** How often continuous polling sweeps, where the change search alone can miss something. */
const SWEEP_EVERY_MS = 5 * 60_000;

/**
 * Queues the changes since the checkpoint. They count only once the caller has stored the state
 * that this gives, which has no checkpoint if only a full read can tell what changed.
 */
export async function queueChanges(
  runtime: Runtime,
  plan: ConnectorPlan,
  search: ChangeSearch,
  state: ReadState,
  { alwaysSweeps }: { alwaysSweeps: boolean },
): Promise<ReadState> {
  const { table } = runtime.home;
  const forFullRead = (distrust?: string) => ({ ...withoutCheckpoint(state), distrust });
  if (state.checkpoint === undefined || state.distrust) return forFullRead(state.distrust);
  if (state.digest !== plan.readDigest) return forFullRead();

  const at = runtime.now();
  const { sweep } = search;
  const isCaughtUp = sweep !== undefined && (await hasCaughtUp(table, plan, state));
  const outbox = new Outbox(runtime.home, isCaughtUp);
  let owesSweep = state.owesSweep === true;
  let hasRivals = false;
  const searched = await search.since(state.checkpoint, async ({ type, entries, gone }) => {
    const space = spaceNamed(runtime.topology, spaceId(plan.name, type));
    const nameless = gone.filter(({ anchor }) => anchor === undefined);
    const found = sweep && isCaughtUp ? await anchorsAt(table, space, sweep, nameless) : undefined;
    owesSweep ||= nameless.length > 0 && !found;
    hasRivals ||= await mayReplaceOthers(table, space, entries);
    await outbox.send(space, entries, [
      ...gone.flatMap(({ anchor }) => anchor ?? []),
      ...(found ?? []),
    ]);
  });
  if (searched.checkpoint === undefined) return forFullRead(searched.distrust);

  let next: ReadState = { ...state, checkpoint: searched.checkpoint };
  const hasNews = outbox.count > 0;
  if (hasNews) next = { ...next, empty: undefined, listing: undefined };
  const owesRollCall = state.owesRollCall || (await mayHideDelete(table, plan, searched, hasNews));
  // What was read as empty shows something now, so there may be more that no log tells of.
  owesSweep ||= hasNews && Boolean(state.empty?.length) && sweep !== undefined;
  owesSweep ||= searched.sweep === "now";
  owesSweep ||= hasRivals && (searched.sweep === "regularly" || owesRollCall);
  const isSweepTime = alwaysSweeps || at - (state.sweptAt ?? 0) >= SWEEP_EVERY_MS;
  if (sweep && isSweepTime) {
    if (await hasRejects(table, plan)) return forFullRead();
    owesSweep ||= searched.sweep === "regularly" || (await isInDoubt(table, plan, state));
  }

  const mustList = owesSweep || (owesRollCall && isSweepTime);
  // A listing is compared with the connector space, so it waits until that has caught up.
  if (mustList && sweep && isCaughtUp) {
    const swept = owesSweep
      ? await sweepInto(outbox, table, plan, sweep, next.listing)
      : await rollCallInto(outbox, table, plan, sweep);
    if (!swept) return forFullRead();
    next = { ...next, ...swept, sweptAt: at, owesSweep: undefined, owesRollCall: undefined };
  } else if (mustList) {
    next = { ...next, owesSweep: true };
  } else if (owesRollCall) {
    next = { ...next, owesRollCall };
  }

  if (outbox.hasUnusable) return forFullRead();
  const { attempt, count } = outbox;
  if (count === 0) return next;
  return { ...next, queued: [...(state.queued ?? []), { attempt, at, count, staged: 0 }] };
}

export async function hasCaughtUp(table: Table, { spaces }: ConnectorPlan, state: ReadState) {
  if (state.queued?.length) return false;
  const pending = await listsWithWork(table);
  return !spaces.some(({ id }) => pending.has(listName("stage", id)));
}

/** Our own writes race each other too, but we know which of them were deletes. */
async function mayHideDelete(
  table: Table,
  { name }: ConnectorPlan,
  { raced }: { readonly raced?: readonly string[] },
  hasNews: boolean,
): Promise<boolean> {
  return raced !== undefined && (hasNews || !(await areOwnWrites(table, name, raced)));
}

async function hasRejects(table: Table, { spaces }: ConnectorPlan): Promise<boolean> {
  const rejects = await Promise.all(spaces.map(({ id }) => getRejects(table, id)));
  return rejects.some(({ count }) => count > 0);
}

/** Objects that were out of sight come back with no word in any log, as when rights are restored. */
async function isInDoubt(table: Table, { spaces }: ConnectorPlan, { empty }: ReadState) {
  const gates = await Promise.all(spaces.map(({ id }) => getGates(table, id)));
  return Boolean(empty?.length) || gates.some(({ gone }) => gone?.items.length);
}
