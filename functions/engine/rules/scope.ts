import type { Space } from "../../config/topology.ts";
import type { Entry } from "../../model/change.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { fact } from "../../model/facts.ts";
import { PROJECTED_BY_HAND } from "../../model/manual-join.ts";
import type { Identity, Link, StagedObject } from "../../model/records.ts";
import type { Attributes } from "../../model/values.ts";
import { readable } from "../values/facts.ts";

export function isInScope(space: Space, entry: Entry): boolean {
  return space.inbound.scope?.holds(readable(space, entry)) ?? true;
}

/** Whether a link to this object is there to be taken over. */
export function hasVanished(space: Space, object: StagedObject, now: number): boolean {
  return object.missing === true || (!space.provision && standingOf(space, object, now) !== "in");
}

/** An object is `out` if it is excluded or its period is over, and `early` before that begins. */
export function standingOf(space: Space, object: StagedObject, now: number) {
  if (object.excluded) return "out";
  const { period } = space.inbound;
  const { from, until } = (period && unlessFaulty(() => period.of(readable(space, object)))) ?? {};
  if (!covers({ until }, now)) return "out";
  return covers({ from }, now) ? "in" : "early";
}

/** Whether an identity should have an account in a space at this time. */
export function isEntitled(space: Space, identity: Identity, values: Attributes, now: number) {
  const { scope, period } = space.outbound;
  if (identity.departed) return false;
  if (scope && !scope.holds({ ...values, [fact.direction]: ["export"] })) return false;
  return !period || covers(period.of(values), now);
}

export function limitsAccounts({ outbound }: Space): boolean {
  return outbound.scope !== undefined || outbound.period !== undefined;
}

export function covers({ from, until }: NonNullable<Link["period"]>, now: number): boolean {
  return (from === undefined || from <= now) && (until === undefined || now < until);
}

export function isInForce(link: Link | undefined): link is Link {
  return link !== undefined && !link.idle && !link.excluded;
}

/** Whether a link keeps an identity here that a person has made of an object that would not project. */
export function standsIn({ project }: Space, link: Link | undefined): boolean {
  return !project && link?.by === PROJECTED_BY_HAND;
}
