import { withLaterWrite } from "../../engine/undo/reversal-later.ts";
import { isContinuedBy, type Written, withWrite } from "../../engine/undo/reversal-net.ts";
import { LANES } from "../../model/ids.ts";
import { causeOf, NOT_RESTORED, PARTS, type Reversal } from "../../model/reversal.ts";
import { type Task, WHOLE_INBOX, WHOLE_JOURNAL } from "../../model/work.ts";
import { hasOpenIntents } from "../../store/records/intents.ts";
import { journalOf } from "../../store/records/journal.ts";
import { getReversals, putReversals } from "../../store/records/reversals.ts";
import { type Context, inSpace, type SpaceContext } from "../batch/batch.ts";
import { writesAfter } from "./later-writes.ts";
import { schedule } from "./schedule.ts";
import { startOf } from "./undoable.ts";

/** A task holds the whole wish, so that any later run can finish an undo that was cut off. */
type Order = NonNullable<Reversal["undo"]>;

/** Stands for every lane, so that an undo begins whole or not at all. */
const EVERY_LANE = "*";

/** Turns the request's undo, if it has one, into work. */
export async function takeUpUndo({ runtime, table, topology, run, ledger }: Context) {
  if (!run.request.undo) return;
  const { by, ...wish } = run.request.undo;
  const since = await startOf(table, topology, wish.run, runtime.now());
  const order: Order = { ...wish, epoch: run.epoch, since };
  ledger.note({ kind: "decision", by, action: "undo", about: `the run ${wish.run}` });
  ledger.enqueue("retrace", WHOLE_JOURNAL, { id: EVERY_LANE + JSON.stringify(order) });
}

/** Reads a run's writes from the journal, once those that were in doubt are in it, and nets them. */
export async function retrace(context: Context, tasks: readonly Task[]): Promise<void> {
  const { runtime, ledger } = context;
  for (const { id } of tasks) {
    const [lane, text] = [id.charAt(0), id.slice(1)];
    const order: Order = JSON.parse(text);
    if (lane !== EVERY_LANE) {
      await retraceLane(context, lane, order);
      continue;
    }
    await noteDoubts(context, order);
    for (const each of LANES) {
      ledger.enqueueBucket("retrace", WHOLE_JOURNAL, each + text, runtime.tuning.batchSize);
    }
  }
  ledger.request("countUndone", WHOLE_INBOX);
}

async function noteDoubts({ table, topology, ledger }: Context, undo: Order): Promise<void> {
  for (const { id, connector } of topology.spaces) {
    if (!(await hasOpenIntents(table, id))) continue;
    const about = `some writes are in doubt until ${connector} is read; undo the run again then`;
    ledger.note({ kind: "decision", space: id, by: causeOf(undo), action: NOT_RESTORED, about });
  }
}

async function retraceLane(context: Context, lane: string, undo: Order) {
  const { runtime, table } = context;
  const writes: Written[] = [];
  for await (const { happenings } of journalOf(table, lane, { run: undo.run, since: undo.since })) {
    writes.push(...happenings.filter((happening) => happening.kind === "write"));
    if (writes.length >= runtime.tuning.batchSize) await store(context, undo, writes.splice(0));
  }
  await store(context, undo, writes);
  await noteLaterWrites(context, lane, undo);
}

async function noteLaterWrites({ table, ledger }: Context, lane: string, undo: Order) {
  for await (const page of writesAfter(table, lane, undo)) {
    for (const space of new Set(page.flatMap((write) => write.space ?? []))) {
      const writes = page.filter((write) => write.space === space);
      const ids = writes.flatMap(({ identity }) => identity ?? []);
      for (const [id, all] of await getReversals(table, space, ids)) {
        const own = writes.filter(({ identity }) => identity === id);
        const next = all.map((one) =>
          one.undo?.epoch === undo.epoch ? own.reduce(withLaterWrite, one) : one,
        );
        ledger.writeFirst(putReversals(space, id, next));
      }
    }
    await ledger.commit();
  }
}

async function store(context: Context, undo: Order, writes: readonly Written[]) {
  const { runtime, ledger } = context;
  const { spaces } = runtime.topology;
  for (const space of spaces) {
    const own = writes.filter((write) => write.space === space.id);
    if (own.length > 0) await storeIn(inSpace(context, space), undo, own);
  }
  for (const { identity, space, anchor, dn } of writes) {
    if (spaces.some(({ id }) => id === space)) continue;
    const remark = {
      by: causeOf(undo),
      action: NOT_RESTORED,
      about: `the topology no longer has ${space}`,
    };
    ledger.note({ kind: "decision", identity, space, anchor, dn, ...remark });
  }
  await ledger.commit();
}

async function storeIn(context: SpaceContext, undo: Order, writes: readonly Written[]) {
  const ids = writes.flatMap(({ identity }) => identity ?? []);
  const stored = await getReversals(context.table, context.space.id, ids);
  const nets = new Map<string, readonly Reversal[]>();
  const isOwn = (reversal: Reversal) => reversal.undo?.epoch === undo.epoch;
  // To undo a run a second time starts afresh.
  const stays = (reversal: Reversal) => isOwn(reversal) || reversal.undo?.run !== undo.run;
  for (const write of writes) {
    const { identity, anchor } = write;
    if (identity === undefined || anchor === undefined) continue;
    const all = nets.get(identity) ?? stored.get(identity)?.filter(stays) ?? [];
    const known = all.find((reversal) => isOwn(reversal) && isContinuedBy(reversal, write));
    const net = withWrite(
      known ?? { anchor, by: causeOf(undo), undo, pending: PARTS, changes: {} },
      write,
    );
    nets.set(identity, [...all.filter((other) => other !== known), net]);
  }
  for (const [id, all] of nets) schedule(context, id, all);
}
