import type { Flow } from "../../config/rules.ts";
import type { IdentityType, Space } from "../../config/topology.ts";
import type { Consents } from "../../model/approval.ts";
import { type Identity, type StagedObject, unlessEmpty } from "../../model/records.ts";
import {
  type Attributes,
  digestOfValues,
  NO_VALUES,
  sameValues,
  type Value,
  withValues,
} from "../../model/values.ts";
import { importsOf } from "../accounts/mirror.ts";
import { memoryOfFound, type Occasion, react } from "../rules/events.ts";
import { heardBy, isEcho, oursIn } from "../staging/echo.ts";
import { inContext, readable } from "./facts.ts";
import type { Statement } from "./negotiation.ts";
import { attributeNamed, negotiates } from "./precedence.ts";

/** Turns a reference from one side's form into the other's, if its target is there. */
export type Resolve = (reference: Value, flow: Flow) => Value | undefined;

/** An object, and the identity that it is or will be linked to. */
export interface Meeting {
  readonly type: IdentityType;
  readonly space: Space;
  readonly identity: Identity;
  readonly object: StagedObject;
  readonly by: string;
  readonly isGone?: boolean;
}

/** A flow's values on the other side. A reference that does not resolve is left out until it does. */
export function resolved(flow: Flow, values: readonly Value[], resolve: Resolve): readonly Value[] {
  if (!flow.reference) return values;
  const found = new Set<Value>();
  for (const reference of values) {
    const other = resolve(reference, flow);
    if (other !== undefined) found.add(other);
  }
  return [...found];
}

/** What an object offers to its identity: `values` that rank decides on, and `statements` to negotiate. */
export function contributionOf(meeting: Meeting, resolve: Resolve, consents?: Consents) {
  const { type, space, identity, object } = meeting;
  const before = identity.links[space.slot];
  const flows = importsOf(space, object.attributes, before?.words);
  const { flowed, held, aborted, memory } = reactionTo(meeting, flows, consents);
  const values: Record<string, readonly Value[]> = {};
  const statements: Statement[] = [];

  for (const flow of flows) {
    const { to: name } = flow;
    const attribute = attributeNamed(type, name);
    if (!attribute) continue;
    const earlier = before?.values?.[name] ?? before?.words?.[name]?.values;
    const stays = held.includes(name) || (flow.once && Boolean(earlier?.length));
    const given = stays ? undefined : flowed[name];
    const offer = stays ? earlier : given && resolved(flow, given, resolve);
    if (!offer) continue;
    if (negotiates(attribute, space.slot)) {
      const digest = flow.reference && given && digestOfValues(given);
      // A secret that has never shown may only be hidden from us, so its lack clears no other copy.
      const isUnseen = flow.secret && offer.length === 0 && !earlier?.length;
      const echoes = isUnseen || isEcho(flow, space, object);
      statements.push({ name, attribute, values: offer, digest, isEcho: echoes });
    } else if (offer.length > 0 || attribute.emptyWins.includes(space.slot)) {
      values[name] = offer;
    }
  }
  return { values: unlessEmpty(values), statements, aborted, memory };
}

/** Whether a rule aborts the object's arrival or, if it `isGone`, its delete. Throws `ObjectError`. */
export function isAborted(meeting: Meeting, consents?: Consents): boolean {
  return meeting.space.inbound.rules.length > 0 && reactionOf(meeting, consents).aborted;
}

export function reactionOf(meeting: Meeting, consents?: Consents) {
  const { space, identity, object } = meeting;
  return reactionTo(
    meeting,
    importsOf(space, object.attributes, identity.links[space.slot]?.words),
    consents,
  );
}

/** An object's attributes, with the system's own word in place of the form that we gave it. */
export function spokenBy(space: Space, object: StagedObject): Attributes {
  const attributes = readable(space, object);
  return object.ownWord ? withValues(attributes, object.ownWord) : attributes;
}

function reactionTo(
  { type, space, identity, object, by, isGone }: Meeting,
  flows: readonly Flow[],
  consents: Consents | undefined,
) {
  const before = identity.links[space.slot];
  const waits = identity.unsettled?.[space.slot]?.inbound;
  const occasion: Occasion = {
    attributes: inContext(type, space, "inbound", identity, spokenBy(space, object), by),
    memory: before?.inbound ?? (waits && memoryOfFound(space.inbound, waits)),
    event: isGone ? "delete" : before && !before.excluded ? undefined : "add",
    quiet: before?.inbound ? oursIn(object) : NO_VALUES,
    consents,
    has: (name, values) =>
      sameValues(before?.values?.[name] ?? before?.words?.[name]?.values, values),
    drops: (name) => {
      const flow = before?.values?.[name] && flows.find(({ to }) => to === name);
      return flow !== undefined && !isEcho(flow, space, object);
    },
  };
  return react(space.inbound, occasion, (attributes) => {
    const flowed: Record<string, readonly Value[]> = {};
    for (const flow of flows) {
      const attribute = attributeNamed(type, flow.to);
      // Negotiation hears echoes too, since the next edit there is measured against them.
      const hearsAll = attribute && negotiates(attribute, space.slot);
      const heard = hearsAll ? attributes : heardBy(flow, space, object, attributes);
      if (heard && (flow.applies?.(heard) ?? true)) flowed[flow.to] = flow.evaluate(heard);
    }
    return flowed;
  });
}
