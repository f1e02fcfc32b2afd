import type { Flow } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import type { Identity, Link, Reservations, StagedObject } from "../../model/records.ts";
import type { Attributes, Value } from "../../model/values.ts";
import { heldIn } from "../staging/echo.ts";

// A flow that is set once is deferred if a new account had to go without it: its condition did not
// hold, a rule held it back, or its reference did not resolve. It flows until there is a value.

/** The flows that a new account is made without. One that gave no value has had its turn. */
export function deferredAtCreation(space: Space, flowed: Attributes, set: Attributes) {
  let deferred: string[] | undefined;
  for (const flow of space.outbound.flows) {
    const { to } = flow;
    if (mayBeDeferred(flow) && !set[to] && flowed[to]?.length !== 0)
      deferred = [...(deferred ?? []), to];
  }
  return deferred;
}

/** Whether unique values may have to be chosen for accounts that exist. */
export function defersUnique({ outbound }: Space): boolean {
  return outbound.flows.some((flow) => flow.unique && mayBeDeferred(flow));
}

function mayBeDeferred({ once, unique, applies }: Flow): boolean {
  return once && (!unique || applies !== undefined);
}

/** The link, less the deferred flows whose attributes have a value by now, from us or anyone. */
export function withoutFulfilled(link: Link, object: StagedObject): Link {
  if (!link.deferred) return link;
  const deferred = link.deferred.filter((name) => heldIn(object, name).length === 0);
  return deferred.length > 0
    ? { ...link, deferred }
    : { ...link, deferred: undefined, reserved: undefined };
}

/** The unique values that are set aside for an identity's account, whether or not that exists. */
export function reservedFor(identity: Identity, slot: string): Reservations | undefined {
  return identity.provisional?.[slot]?.reserved ?? identity.links[slot]?.reserved;
}

/** What a deferred unique flow writes: the value that was reserved for its wish. */
export function granted({ reserved }: Link, { to }: Flow, [wanted]: readonly Value[]): Value[] {
  if (wanted === undefined) return [];
  return [reserved?.[to]?.wanted === wanted ? reserved[to].value : wanted];
}
