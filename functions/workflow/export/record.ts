import { isSource } from "../../engine/follow-up/consequences.ts";
import { attach, unlink } from "../../engine/joining/links.ts";
import { afterWrite, type Confirmation, netEffect } from "../../engine/staging/confirmation.ts";
import { restoredCopy } from "../../engine/undo/restored-copy.ts";
import type { Change } from "../../model/change.ts";
import { extended } from "../../model/extended.ts";
import type { Identity, Intent, Link, StagedObject } from "../../model/records.ts";
import type { Effect } from "../../model/run.ts";
import { WHOLE_INBOX } from "../../model/work.ts";
import type { SpaceContext } from "../batch/batch.ts";

export interface Sent {
  readonly intent: Intent;
  readonly identity: Identity;
  /** Our copy of the account; absent for one that is being created. */
  readonly before?: StagedObject;
}

const EFFECTS: Record<Change["type"], Effect> = {
  add: "added",
  modify: "modified",
  rename: "renamed",
  delete: "deleted",
};

/** Brings the connector space and the identity up to date with a write that happened. */
export function recordWrite(context: SpaceContext, sent: Sent, confirmation: Confirmation): void {
  const { run, space, type, ledger, asOf } = context;
  const { intent, identity, before } = sent;
  const { change } = intent;
  if (change.type === "delete" || change.type === "rename") {
    ledger.request("recheck", WHOLE_INBOX, "waiting");
  }
  if (change.type === "delete") {
    ledger.saveIdentity(type, identity, unlink(type, identity, space, asOf), "deprovisioned");
    if (before) ledger.removeObject(space, before);
    return;
  }

  const written = {
    epoch: run.epoch,
    effect: netEffect(earlierEffect(context, sent), change.type),
  };
  const copy = afterWrite(space, before, intent, change, confirmation);
  const { restores } = intent;
  const object = Object.assign(restores ? restoredCopy(copy, change, restores) : copy, {
    written,
    // `flow` takes this back if it is in scope.
    putOutside: space.inbound.scope && true,
  });
  ledger.saveObject(space, before, object);
  if (change.type !== "add" && change.anchor !== object.anchor)
    ledger.moveRuling({ space: space.id, from: change.anchor, to: object.anchor });
  // Unique values flow back, and a value that we overwrote is no longer this system's word.
  if (isSource(space) || space.inbound.scope || restores)
    ledger.enqueue("flow", space.id, { id: object.anchor });
  if (change.type === "rename" && space.mirror) {
    ledger.enqueue("relocate", space.id, { id: object.anchor, stale: [change.dn] });
  }

  if (change.type === "modify" && intent.disabled === undefined) return;
  // An account that was unlinked is restored, and stays unlinked.
  if (change.type !== "add" && restores && identity.links[space.slot]?.anchor !== change.anchor)
    return;
  const link: Omit<Link, "anchor"> = identity.links[space.slot] ?? {
    by: "provisioning",
    outbound: intent.outbound,
    deferred: intent.deferred,
  };
  const disabled = intent.disabled === undefined ? link.disabled : intent.disabled || undefined;
  const after = attach(identity, space, object, extended(link, { disabled }));
  ledger.saveIdentity(type, identity, after, intent.disabled ? "deprovisioned" : undefined);
}

export function countWrite(context: SpaceContext, sent: Sent): void {
  const { space, tally } = context;
  const earlier = earlierEffect(context, sent);
  const net = netEffect(earlier, sent.intent.change.type);
  if (earlier) tally.add(`${space.connector}/exported/${EFFECTS[earlier]}`, -1);
  tally.add(`${space.connector}/exported/${EFFECTS[net]}`);
}

function earlierEffect({ run }: SpaceContext, { before }: Sent): Change["type"] | undefined {
  return before?.written?.epoch === run.epoch ? before.written.effect : undefined;
}
