import type { Space } from "../../config/topology.ts";
import { type Written, withWrite } from "../../engine/undo/reversal-net.ts";
import { PARTS, type Reversal } from "../../model/reversal.ts";
import { getReversals, putReversals } from "../../store/records/reversals.ts";
import type { SpaceContext } from "../batch/batch.ts";
import type { Ledger } from "../ledger/ledger.ts";

/**
 * Has this run, or the next that can, take back some writes to an account that is being unlinked.
 * `writes` are the journal's, oldest first, and `by` is the cause that it will give for the new ones.
 * No link is made, and what is restored is that system's own word again. The caller commits, also
 * between two calls for one identity.
 */
export async function scheduleReversal(
  context: SpaceContext,
  { identity, anchor, by }: { identity: string; anchor: string; by: string },
  writes: readonly Written[],
): Promise<void> {
  if (writes.length === 0) return;
  const known = (await getReversals(context.table, context.space.id, [identity])).get(identity);
  const net = writes.reduce(withWrite, { anchor, by, pending: PARTS, changes: {} });
  const others = known?.filter((other) => other.anchor !== anchor) ?? [];
  schedule(context, identity, [...others, { ...net, anchor }]);
}

/** Stores an identity's reversals, and the work of carrying out the new ones. */
export function schedule(
  { space, ledger }: SpaceContext,
  id: string,
  all: readonly Reversal[],
): void {
  ledger.writeFirst(putReversals(space.id, id, all));
  enqueueRestoration(ledger, space, id);
}

export function enqueueRestoration(ledger: Ledger, space: Space, id: string): void {
  ledger.enqueue("restore", space.id, { id });
  ledger.enqueue("restoreReferences", space.id, { id });
}
