import { type InboundView, link } from "../../engine/lifecycle.ts";
import type { Identity, Link, StagedObject } from "../../model/records.ts";
import type { SpaceContext } from "../batch.ts";
import { hintedIdentity } from "../links.ts";

export interface Pair extends Pick<Link, "by" | "disabled"> {
  readonly object: StagedObject;
  readonly identity: Identity;
}

/** Links an object to an identity, stored or `isNew`. Throws `ObjectError` with nothing changed. */
export function pair(
  { ledger, tally, space, type }: SpaceContext,
  { object, identity, by, disabled }: Pair,
  view: InboundView,
  isNew = false,
): void {
  const linked = link({ type, space, identity, object, by }, view, disabled);
  if (linked === identity) return;
  if (hintedIdentity(space, object) !== identity.id) {
    ledger.saveObject(space, object, { ...object, identity: identity.id });
  }
  // The vanished object whose link is taken over need wait at the brake no longer.
  const former = identity.links[space.slot];
  if (former) ledger.enqueue("leave", space.id, { id: former.anchor });
  // A row that has yet to begin must wait for its turn again.
  if (former?.idle) ledger.enqueue("join", space.id, { id: former.anchor });
  ledger.saveIdentity(type, isNew ? undefined : identity, linked);

  if (by === "projection") {
    tally.add(isNew || identity.departed ? "identities/projected" : "identities/joined");
  } else {
    tally.add(space.provision ? "identities/reverseJoined" : "identities/joined");
  }
}
