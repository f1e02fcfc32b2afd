import type { Assessment, Difference, OutboundView } from "../../engine/accounts/export-flow.ts";
import { followingIn } from "../../engine/accounts/following.ts";
import { lacksAccount } from "../../engine/accounts/provisioning.ts";
import { isEntitled } from "../../engine/rules/scope.ts";
import { remainderOf, withoutRedo } from "../../engine/undo/redo.ts";
import type { StandingOf } from "../../engine/undo/reversal-values.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { type Identity, isSameRecord, type StagedObject } from "../../model/records.ts";
import { isToBeDeleted, type Reversal } from "../../model/reversal.ts";
import { type Task, WHOLE_INBOX } from "../../model/work.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getReversals, putReversals } from "../../store/records/reversals.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { standingsIn } from "./referents.ts";

export interface Permit {
  /** What may be written. */
  readonly difference?: Difference;
  /** The part of that which the brake counts: the rest has been approved. */
  readonly counted?: Difference;
  /** Something is kept back, so the account must be looked at again after a write. */
  readonly isHeld: boolean;
}

/** Where a batch learns what an undo keeps it from doing. A hold that has nothing to hold ends here. */
export class Holds {
  readonly #batch: Batch;
  readonly #reversals: ReadonlyMap<string, readonly Reversal[]>;
  readonly #standingOf: StandingOf;

  static async open(batch: Batch): Promise<Holds> {
    const reversals = await getReversals(batch.table, batch.space.id, idsIn(batch));
    return new Holds(batch, reversals, await standingsIn(batch, [...reversals.values()].flat()));
  }

  private constructor(
    batch: Batch,
    reversals: ReadonlyMap<string, readonly Reversal[]>,
    standingOf: StandingOf,
  ) {
    this.#batch = batch;
    this.#reversals = reversals;
    this.#standingOf = standingOf;
  }

  permit(id: string, { object, difference: wanted, approval }: Assessment): Permit {
    let [difference, counted] = [wanted, wanted];
    if (!this.#reversals.has(id)) return { difference, counted, isHeld: false };
    const remaining = this.#narrow(id, (hold) => {
      const standingOf = hold.approved ? asIfPresent(this.#standingOf) : this.#standingOf;
      const place = { space: this.#batch.space, object, standingOf };
      if (!hold.approved) difference = withoutRedo(place, hold, difference).rest;
      counted = withoutRedo(place, hold, counted).rest;
      return remainderOf(place, hold, wanted, approval?.asks ?? []);
    });
    return { difference, counted, isHeld: remaining.length > 0 };
  }

  /** For an identity with no account, only the creation of one can be held. Gives what is left. */
  endIfUnneeded(id: string, identity: Identity | undefined): Reversal[] {
    if (!this.#reversals.has(id)) return [];
    const { type, space, asOf } = this.#batch;
    const isOwed =
      identity &&
      lacksAccount(identity, space) &&
      unlessFaulty(() => isEntitled(space, identity, valuesOf(type, identity), asOf)) !== false;
    return this.#narrow(id, (hold) => (isOwed && isToBeDeleted(hold) ? hold : undefined));
  }

  /** Those of the batch whose accounts an undo has deleted, each with whether that is approved now. */
  async creations(): Promise<Map<string, boolean>> {
    const identities = await getIdentities(this.#batch.table, this.#reversals.keys());
    const holds = new Map<string, boolean>();
    for (const [id, identity] of identities) {
      if (!lacksAccount(identity, this.#batch.space)) continue;
      const hold = this.endIfUnneeded(id, identity).find(isToBeDeleted);
      if (!hold) continue;
      holds.set(id, hold.approved === true);
      if (hold.approved) this.#narrow(id, () => undefined);
    }
    return holds;
  }

  /** What is still being restored is left whole. */
  #narrow(id: string, narrowed: (hold: Reversal) => Reversal | undefined): Reversal[] {
    const { space, ledger } = this.#batch;
    const before = this.#reversals.get(id) ?? [];
    const after = before.flatMap((reversal) => {
      const remainder = reversal.undo && narrowed(reversal);
      return reversal.pending.length > 0 ? reversal : (remainder ?? []);
    });
    if (!isSameRecord(after, before)) ledger.writeAfterwards(putReversals(space.id, id, after));
    if (after.length < before.length) ledger.request("countUndone", WHOLE_INBOX);
    return after;
  }
}

/** An approval covers the removal of a member whom that same approval has just made a leaver. */
function asIfPresent(standingOf: StandingOf): StandingOf {
  return (id, flow) => ({ ...standingOf(id, flow), isClosed: false, isRetired: false });
}

/**
 * An undo must not finish the run that it takes back, nor spread a later bad file. So it lets only
 * references follow what it has renamed or deleted, and leaves the rest to the next run.
 */
export function duringUndo(
  { space, ledger, cases }: Batch,
  { task, object }: { task: Task; object: StagedObject },
  wanted: Difference,
  { resolve }: OutboundView,
): Permit {
  const difference = followingIn({ space, object, task }, wanted, resolve);
  if (difference) return { difference, isHeld: true };
  ledger.enqueue("refusedUpdates", space.id, task);
  cases.keep(task.id);
  return { isHeld: false };
}
