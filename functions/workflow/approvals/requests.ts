import type { Flow } from "../../config/rules.ts";
import type { Subject } from "../../engine/export-flow.ts";
import { nameOf } from "../../engine/facts.ts";
import { type Meeting, type Resolve, reactionOf, resolved } from "../../engine/import-flow.ts";
import { labelOf } from "../../engine/labels.ts";
import type { InboundView } from "../../engine/lifecycle.ts";
import type { Ask } from "../../model/approval.ts";
import { fact } from "../../model/facts.ts";
import { changesOf } from "../../model/journal.ts";
import type { StagedObject } from "../../model/records.ts";
import type { Attributes, Value } from "../../model/values.ts";
import type { SpaceContext } from "../batch.ts";
import { ask, type Request } from "./ask.ts";

/** Asks for the approvals that an object's import needs. Throws `ObjectError`. */
export function askForImport(context: SpaceContext, meeting: Meeting, view: InboundView): void {
  const { space, identity, object, isGone } = meeting;
  const { consents } = view;
  if (!consents && !space.inbound.rules.some(({ approval }) => approval)) return;
  const { asks, memory } = reactionOf(meeting, consents);
  const link = identity.links[space.slot];
  const words = Object.entries(link?.words ?? {}).map(([name, { values }]) => [name, values]);
  const before = { ...link?.values, ...Object.fromEntries(words) };
  ask(context, "inbound", object.anchor, consents, {
    asks,
    event: memory?.event ?? "modify",
    identity: link && identity.id,
    retry: isGone ? "leave" : "flow",
    label: () => `${space.connector} ${nameOf(object)}`,
    changes: (open) => shownChanges(open, space.inbound.flows, before, view.resolve),
  });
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
    changes: (open) => shownChanges(open, space.outbound.flows, object?.attributes ?? {}, resolve),
  });
}

function shownChanges(
  open: readonly Ask[],
  flows: readonly Flow[],
  before: Attributes,
  resolve: Resolve,
) {
  const after: Record<string, readonly Value[]> = {};
  for (const { name, values } of open) {
    const flow = flows.find(({ to }) => to === name);
    if (name === fact.parent && values[0]) after["(parent)"] = [values[0]];
    else if (name !== fact.parent && name !== fact.event)
      after[name] = flow ? resolved(flow, values, resolve) : values;
  }
  return changesOf(Object.keys(after), before, after);
}
