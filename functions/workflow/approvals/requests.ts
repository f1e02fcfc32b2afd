import type { Subject } from "../../engine/accounts/export-flow.ts";
import type { Warrant } from "../../engine/follow-up/consequences.ts";
import type { InboundView } from "../../engine/joining/links.ts";
import { hasApprovals, isWithheld } from "../../engine/rules/approvals.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { type Meeting, type Resolve, reactionOf } from "../../engine/values/import-flow.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { splitDn } from "../../model/dn.ts";
import { fact } from "../../model/facts.ts";
import type { StagedObject } from "../../model/records.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { ask, type Request } from "./ask.ts";
import { shownChanges } from "./shown-changes.ts";

/** Asks for the approvals that an import needs, and says if it has just got them all. Throws `ObjectError`. */
export function askForImport(
  context: SpaceContext,
  meeting: Meeting,
  view: InboundView,
): Warrant | undefined {
  const { type, space, identity, object, isGone } = meeting;
  const { consents } = view;
  if (!consents && !hasApprovals(space.inbound)) return undefined;
  const { asks, memory } = reactionOf(meeting, consents);
  const link = identity.links[space.slot];
  const words = Object.entries(link?.words ?? {}).map(([name, { values }]) => [name, values]);
  const before = { ...link?.values, ...Object.fromEntries(words) };
  ask(context, "inbound", object.anchor, consents, {
    asks,
    event: memory?.event ?? "modify",
    identity: link && identity.id,
    retry: isGone ? "leave" : "flow",
    label: () => (link ? labelOf(type, identity) : `${space.connector} ${nameOf(object)}`),
    changes: (open) =>
      shownChanges(open, {
        flows: space.inbound.flows,
        before,
        resolve: view.resolve,
        spell: (name) => type.attributes.get(name)?.spelling,
      }),
  });
  return asks.length > 0 && !asks.some(isWithheld) ? "approved" : undefined;
}

/** Asks for the approvals that an account needs, or one that is to be made. */
export function askForExport(
  context: SpaceContext,
  { type, space, identity, consents }: Subject,
  { asks, event }: Pick<Request, "asks" | "event">,
  resolve: Resolve,
  object?: StagedObject,
): void {
  ask(context, "outbound", identity.id, consents, {
    asks,
    event,
    identity: identity.id,
    retry: object ? "update" : "reverseJoin",
    label: () => labelOf(type, identity),
    changes: (open) =>
      shownChanges(open, {
        flows: space.outbound.flows,
        before: {
          ...object?.attributes,
          [fact.parent]: object?.dn ? [splitDn(object.dn).parent] : [],
        },
        resolve,
        spell: (name) => space.attributes.get(name),
      }),
  });
}
