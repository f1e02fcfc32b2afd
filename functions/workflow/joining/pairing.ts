import { type InboundView, link } from "../../engine/joining/links.ts";
import { failingRules } from "../../engine/joining/terms.ts";
import { isAborted } from "../../engine/values/import-flow.ts";
import { isProjection } from "../../model/manual-join.ts";
import type { Identity, Link, StagedObject } from "../../model/records.ts";
import { askForImport } from "../approvals/requests.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { hintedIdentity } from "../batch/links.ts";

export interface Pair extends Pick<Link, "by" | "disabled"> {
  readonly object: StagedObject;
  readonly identity: Identity;
  /** The identity as it is stored, where another change to it is to be saved along with the link. */
  readonly stored?: Identity;
}

/** Links an object to an identity, stored or `isNew`. Throws `ObjectError` with nothing changed. */
export function pair(
  context: SpaceContext,
  { object, identity, stored = identity, by, disabled }: Pair,
  view: InboundView,
  isNew = false,
): void {
  const { ledger, tally, space, type } = context;
  const meeting = { type, space, identity, object, by };
  if (!object.excluded) askForImport(context, meeting, view);
  if (isProjection(by) && isAborted(meeting, view.consents)) return;
  const linked = link(meeting, view, disabled);
  if (linked === identity) return;
  if (hintedIdentity(space, object) !== identity.id) {
    ledger.saveObject(space, object, { ...object, identity: identity.id });
  }
  // That takes the fault in its key, which no longer matters, out of the inbox.
  if (failingRules(space, object).length > 0)
    ledger.enqueue("flow", space.id, { id: object.anchor });
  // The vanished object whose link is taken over need wait at the brake no longer.
  const former = identity.links[space.slot];
  if (former) ledger.enqueue("leave", space.id, { id: former.anchor });
  // A row that has yet to begin must wait for its turn again.
  if (former?.idle) ledger.enqueue("join", space.id, { id: former.anchor });
  ledger.saveIdentity(type, isNew ? undefined : stored, linked);

  if (isProjection(by)) {
    tally.add(isNew || identity.departed ? "identities/projected" : "identities/joined");
  } else {
    tally.add(space.provision ? "identities/reverseJoined" : "identities/joined");
  }
}
