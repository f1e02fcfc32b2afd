import type { Space } from "../../config/topology.ts";
import type { Decision, HeldItem } from "../../model/inbox.ts";
import type { Reversal } from "../../model/reversal.ts";
import { WHOLE_INBOX } from "../../model/work.ts";
import { getItem, itemKey, markedItemId, putItem, scanInbox } from "../../store/records/inbox.ts";
import { putReversals, scanReversals } from "../../store/records/reversals.ts";
import type { Context } from "../batch/batch.ts";
import { momentOf } from "../payload.ts";
import { enqueueRestoration } from "./schedule.ts";

const SAMPLE_SIZE = 10;

/** What one undo holds in one connector. */
interface Pile {
  readonly space: Space;
  readonly run: string;
  readonly sample: string[];
  count: number;
}

/**
 * The item that holds this account, if one does, and the run that was undone. Each undo has items
 * of its own, which can only shrink, so an answer never covers more than was shown.
 */
export function holdOn({ connector }: Space, { undo, approved, created }: Reversal) {
  if (!undo || approved || (created && undo.created === "keep")) return undefined;
  const { run, epoch } = undo;
  return { run, id: markedItemId("held", "undone", connector, run, String(epoch)) };
}

/** Shows the holds in the inbox, as one item for each connector and undo. */
export async function countUndone(context: Context): Promise<void> {
  const { table, ledger } = context;
  const known = new Map<string, HeldItem>();
  for await (const items of scanInbox(table)) {
    for (const item of items) if (item.kind === "held" && item.undone) known.set(item.id, item);
  }
  for (const [id, pile] of await gather(context)) {
    const before = known.get(id);
    known.delete(id);
    const item = itemOf(id, pile, before?.status ?? "open", before?.upTo ?? momentOf(context.run));
    if (JSON.stringify(item) !== JSON.stringify(before)) ledger.writeFirst(putItem(item));
  }
  ledger.writeFirst(...[...known.keys()].map(itemKey));
}

async function gather({ table, topology }: Context): Promise<Map<string, Pile>> {
  const piles = new Map<string, Pile>();
  for (const space of topology.spaces) {
    for await (const page of scanReversals(table, space.id)) {
      for (const reversal of [...page.values()].flat()) {
        const hold = holdOn(space, reversal);
        if (!hold) continue;
        const { id, run } = hold;
        const pile = piles.get(id) ?? { space, run, sample: [], count: 0 };
        piles.set(id, pile);
        if (pile.count++ < SAMPLE_SIZE)
          pile.sample.push(reversal.name?.before ?? reversal.dn ?? reversal.anchor);
      }
    }
  }
  return piles;
}

function itemOf(id: string, pile: Pile, status: HeldItem["status"], upTo: string): HeldItem {
  const { space, run, count, sample } = pile;
  const { connector, objectType: type } = space;
  const cause = `the run ${run} was undone, and the rules would do the same again`;
  const summary = `${count} object${count === 1 ? "" : "s"} held in ${connector}: ${cause}`;
  const held = { kind: "held", hazard: "undone", undone: run } as const;
  return { id, ...held, connector, type, summary, status, cause, count, sample, upTo };
}

/** Approval lets the rules have their way, and ends what is left of the restoration. */
export async function settleUndone(context: Context, item: HeldItem, answer: Decision["answer"]) {
  const { runtime, table, topology, ledger } = context;
  ledger.request("countUndone", WHOLE_INBOX);
  if (answer === "reject") {
    const current = await getItem(table, item.id);
    if (current) ledger.writeFirst(putItem({ ...current, status: "rejected" }));
    return;
  }
  for (const space of topology.spaces.filter(({ connector }) => connector === item.connector)) {
    const isReleased = (reversal: Reversal) => holdOn(space, reversal)?.id === item.id;
    for await (const page of scanReversals(table, space.id)) {
      for (const [id, all] of page) {
        const released = all.filter(isReleased);
        if (released.length === 0) continue;
        const next = all.map(
          (one): Reversal => (isReleased(one) ? { ...one, approved: true, pending: [] } : one),
        );
        ledger.writeAfterwards(putReversals(space.id, id, next));
        ledger.enqueue("update", space.id, { id });
        if (released.some(({ created }) => created))
          ledger.enqueue("reverseJoin", space.id, { id });
        if (released.some(({ pending }) => pending.length > 0))
          enqueueRestoration(ledger, space, id);
      }
      await ledger.commitIfOver(runtime.tuning.batchSize);
    }
  }
}
