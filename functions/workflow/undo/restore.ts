import { pointsToIdentityTerm } from "../../engine/joining/terms.ts";
import {
  intentToRestore,
  progressOf,
  type Restoring,
  showsDisabled,
} from "../../engine/undo/restoration.ts";
import { withEchoExpected } from "../../engine/undo/restored-copy.ts";
import { withHiddenRenames } from "../../engine/undo/reversal-values.ts";
import { type Identity, isSameRecord, withLink } from "../../model/records.ts";
import { isToBeDeleted, NOT_RESTORED, type Part, type Reversal } from "../../model/reversal.ts";
import { WHOLE_INBOX } from "../../model/work.ts";
import { getReversals, putReversals } from "../../store/records/reversals.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import type { Planned } from "../export/planned.ts";
import { send } from "../export/send.ts";
import { GONE, type Whereabouts, whereaboutsOf } from "./accounts.ts";
import { idsMeantBy, standingsIn, withReferents } from "./referents.ts";

const PARTS_OF = { restore: ["values", "name"], restoreReferences: ["references"] } as const;

type Step = keyof typeof PARTS_OF;

/** A reversal as it stands, and its next write. */
interface Advance {
  readonly reversal?: Reversal;
  readonly write?: Omit<Planned, "retry">;
}

/** Takes writes back. An account gets one write in each pass, until it needs no more. */
export async function restore(batch: Batch, step: Step): Promise<void> {
  const { table, type, space, ledger } = batch;
  const isDue = ({ pending }: Reversal) => PARTS_OF[step].some((part) => pending.includes(part));
  const stored = await getReversals(table, space.id, idsIn(batch));
  const due = [...stored.values()].flatMap((all) => all.find(isDue) ?? []);
  const pinned = await withReferents(
    batch,
    step === "restoreReferences" ? due : due.filter(isToBeDeleted),
  );
  const standingOf = await standingsIn(batch, due.map(pinned));
  const whereIs = await whereaboutsOf(batch, stored);

  const planned: Planned[] = [];
  for (const [id, all] of stored) {
    const first = all.find(isDue);
    if (!first) continue;
    const known = { type, space, reversal: pinned(first), standingOf };
    const { reversal, write } = advance(batch, id, known, whereIs(id, first), PARTS_OF[step]);
    const next = all.flatMap((other) => (other === first ? (reversal ?? []) : other));
    if (!isSameRecord(next, all)) ledger.writeAfterwards(putReversals(space.id, id, next));
    if (write) planned.push({ ...write, retry: { step, task: { id } } });
    else if (next.some(isDue)) ledger.enqueue(step, space.id, { id });
    // That finds what the rules would do again, and ends the hold if there is nothing.
    else if (first.undo) ledger.enqueue("update", space.id, { id });
  }
  if (due.some(({ undo }) => undo)) ledger.request("countUndone", WHOLE_INBOX);
  // A part must be known as done before the next writes, or after a crash it would look edited.
  await ledger.commit();
  await send(batch, planned);
}

function advance(
  batch: Batch,
  id: string,
  known: Omit<Restoring, "identity" | "object">,
  found: Whereabouts,
  parts: readonly Part[],
): Advance {
  let { reversal } = known;
  if (found.reason !== undefined) {
    const isAsWished = found === GONE && isToBeDeleted(reversal);
    if (isAsWished) return { reversal: { ...reversal, pending: [] } };
    noteLeft(batch, id, reversal, [found.reason]);
    // An earlier undo of the same run may have deleted it, and its hold ends here.
    if (reversal.created) batch.ledger.enqueue("reverseJoin", batch.space.id, { id });
    return {};
  }
  const { identity, object } = found;
  if (parts.includes("references")) reversal = withHiddenRenames({ ...known, object });
  const restoring = { ...known, reversal, identity: identity.id, object };
  for (const part of parts.filter((each) => reversal.pending.includes(each))) {
    const { change, left } = progressOf(restoring, part);
    if (change) {
      if (part === "references") expectEcho(batch, identity, reversal);
      const intent = intentToRestore(restoring, change);
      return { reversal, write: { identity, before: object, intent, sequel: { id } } };
    }
    noteLeft(batch, id, { ...reversal, dn: object.dn }, left);
    if (part === "values") settleLink(batch, identity, restoring);
    if (part === "references") follow(batch, id, reversal);
    reversal = { ...reversal, pending: reversal.pending.filter((other) => other !== part) };
  }
  if (reversal.pending.length > 0) return { reversal };
  return reversal.undo ? { reversal: { ...reversal, later: undefined } } : {};
}

function noteLeft({ space, ledger }: Batch, id: string, at: Reversal, reasons: readonly string[]) {
  const { anchor, dn, by } = at;
  const subject = { identity: id, space: space.id, anchor, dn };
  for (const about of reasons) {
    ledger.note({ kind: "decision", ...subject, by, action: NOT_RESTORED, about });
  }
}

/** The link says whether we have disabled the account, and since when its grace runs. */
function settleLink({ space, type, ledger }: Batch, identity: Identity, restoring: Restoring) {
  const { undo, created, deprovisioned, disabled } = restoring.reversal;
  const link = identity.links[space.slot];
  const mayHaveFlipped = created ? undo?.created === "disable" : disabled !== undefined;
  if (!undo || !link || !(mayHaveFlipped || deprovisioned)) return;
  const isDisabled = mayHaveFlipped ? showsDisabled(space, restoring.object) : link.disabled;
  const settled = {
    ...link,
    disabled: isDisabled || undefined,
    leftAt: isDisabled ? link.leftAt : undefined,
  };
  if (isSameRecord(settled, link)) return;
  ledger.saveIdentity(type, identity, withLink(identity, space.slot, settled));
}

function expectEcho({ type, space, ledger }: Batch, identity: Identity, reversal: Reversal): void {
  const expecting = reversal.undo ? withEchoExpected(type, space, identity, reversal) : identity;
  if (expecting !== identity) ledger.saveIdentity(type, identity, expecting);
}

/** A member who is kept against the rules must still wake the group when renamed, or on leaving. */
function follow({ space, ledger }: Batch, id: string, reversal: Reversal): void {
  if (!reversal.undo) return;
  ledger.index({ group: space.type, id }, idsMeantBy(reversal).map(pointsToIdentityTerm));
}
