import type { IdentityType, Space } from "../../config/topology.ts";
import type { Consents } from "../../model/approval.ts";
import { ObjectError, unlessFaulty } from "../../model/errors.ts";
import { extended } from "../../model/extended.ts";
import { checkIdentitySize } from "../../model/limits.ts";
import { isProjection } from "../../model/manual-join.ts";
import {
  type Identity,
  type Link,
  type StagedObject,
  unlessEmpty,
  withKey,
  withLink,
} from "../../model/records.ts";
import { memoryOfFound } from "../rules/events.ts";
import { covers, isEntitled, isInForce, limitsAccounts } from "../rules/scope.ts";
import { readable } from "../values/facts.ts";
import { contributionOf, type Meeting, type Resolve } from "../values/import-flow.ts";
import { negotiate, type Speaker } from "../values/negotiation.ts";
import { valuesOf } from "../values/precedence.ts";
import { reconsider } from "../values/presence.ts";
import { contradicts } from "./join.ts";
import { joinTerms, keyFault } from "./terms.ts";

/** What linking needs to know beyond the object and its identity. */
export interface InboundView extends Pick<Speaker, "isAway" | "usurps"> {
  readonly resolve: Resolve;
  readonly now: number;
  readonly consents?: Consents;
}

type LinkState = Omit<Link, "anchor" | "dn">;

/** Links an object, or brings its link up to date, and flows its attributes in. */
export function link(meeting: Meeting, view: InboundView, disabled?: true): Identity {
  const { type, space, identity, object, by } = meeting;
  const before = identity.links[space.slot];
  const state: LinkState =
    before?.anchor === object.anchor
      ? before
      : {
          by,
          disabled,
          unclaimed:
            (!disabled && limitsAccounts(space) && !seemsEntitled(meeting, view.now)) || undefined,
          outbound: memoryOfFound(
            space.outbound,
            before?.outbound?.waits ?? identity.unsettled?.[space.slot]?.outbound,
          ),
        };
  if (object.excluded)
    return withdraw(type, attach(identity, space, object, state), space, view.now);

  const { values, statements, aborted, memory } = contributionOf(
    meeting,
    view.resolve,
    view.consents,
  );
  // It would bring a leaver back with no values.
  if (aborted && memory?.event === "add" && identity.departed) return identity;
  const owned = type.owner && !identity.owner && isProjection(by);
  const heard = owned ? { ...identity, owner: space.slot } : identity;
  const speaker = {
    slot: space.slot,
    at: object.changedAt ?? view.now,
    isAway: view.isAway,
    usurps: view.usurps,
  };
  const period = space.inbound.period?.of(readable(space, object));
  const isOutranked = period && !covers(period, view.now) && hasOtherSource(type, identity, space);
  const { settled, words } = negotiate(type, heard, speaker, isOutranked ? [] : statements);
  const told = extended(state, { values, words, period, excluded: undefined, inbound: memory });
  const linked = attach(
    settled === heard.settled ? heard : { ...heard, settled },
    space,
    object,
    told,
  );
  checkIdentitySize(linked);
  checkKeyCounts(type, words ? valuesOf(type, linked) : values);
  return reconsider(type, linked, view.now, identity);
}

/** Records the link, and that the account's unique values are now this identity's for good. */
export function attach(
  identity: Identity,
  space: Space,
  { anchor, dn, attributes }: StagedObject,
  state: LinkState,
): Identity {
  const { slot } = space;
  let { unique, provisional } = identity;
  for (const flow of space.outbound.flows) {
    const value = flow.unique && !state.disabled ? attributes[flow.to]?.[0] : undefined;
    if (value) unique = withKey(unique, slot, withKey(unique?.[slot], flow.to, value));
  }
  if (provisional?.[slot]) provisional = withKey(provisional, slot, undefined);
  const before = identity.links[slot];
  const isRenamed = space.referenced && before?.anchor === anchor && before.dn !== dn;
  const names = isRenamed ? { anchor, dn, formerDn: before.dn } : { anchor, dn };
  const links = withKey(identity.links, slot, extended(state, names));
  const unsettled = state.excluded
    ? identity.unsettled
    : identity.unsettled && unlessEmpty(withKey(identity.unsettled, slot, undefined));
  return extended(identity, { links, unique, provisional, unsettled });
}

/** Takes a link away, and with it the values that came through it. */
export function unlink(
  type: IdentityType,
  identity: Identity,
  space: Space,
  now: number,
): Identity {
  return reconsider(type, withoutLink(identity, space.slot), now, identity);
}

/** A change that lacks approval must not slip through because its object goes and comes back. */
export function withoutLink(identity: Identity, slot: string): Identity {
  const link = identity.links[slot];
  const [inbound, outbound] = [link?.inbound?.waits, link?.outbound?.waits];
  const rest = withLink(identity, slot, undefined);
  if (!inbound && !outbound) return rest;
  const waits = { inbound: inbound ?? identity.unsettled?.[slot]?.inbound, outbound };
  return { ...rest, unsettled: withKey(identity.unsettled, slot, waits) };
}

/** The same, where it was someone else who deleted the object. */
export function afterDelete(type: IdentityType, identity: Identity, space: Space, now: number) {
  const owner = type.spaces.find(({ slot }) => slot === identity.owner);
  const spreads = space.spreadsDeletes && owner !== undefined && owner.deprovision !== "keep";
  return unlink(type, spreads ? { ...identity, owner: space.slot } : identity, space, now);
}

/** An object has left the scope. Where accounts are made its link stays, so that no second one is. */
export function withdraw(type: IdentityType, identity: Identity, space: Space, now: number) {
  const before = identity.links[space.slot];
  if (!before || !space.provision) return unlink(type, identity, space, now);
  const { values, words, period, idle, inbound, ...rest } = before;
  return reconsider(
    type,
    withLink(withoutLink(identity, space.slot), space.slot, { ...rest, excluded: true }),
    now,
    identity,
  );
}

/** Whether an object is the one that projected this identity, back after an absence. */
export function isReturnOf(
  type: IdentityType,
  identity: Identity,
  space: Space,
  object: StagedObject,
): boolean {
  if (identity.links[space.slot]) return false;
  const values = identity.departed?.keys ?? valuesOf(type, identity);
  const attributes = readable(space, object);
  return !space.join.some((rule) =>
    contradicts(joinTerms(rule, "object", attributes), joinTerms(rule, "identity", values)),
  );
}

/** The export has the last word on that, and reports any fault. */
function seemsEntitled({ type, space, identity, by }: Meeting, now: number): boolean {
  if (by === "projection") return false;
  return unlessFaulty(() => isEntitled(space, identity, valuesOf(type, identity), now)) === true;
}

function hasOtherSource({ spaces }: IdentityType, { links, departed }: Identity, space: Space) {
  return (
    !departed &&
    spaces.some((other) => other !== space && other.project && isInForce(links[other.slot]))
  );
}

function checkKeyCounts({ spaces }: IdentityType, values: Link["values"]): void {
  for (const space of values ? spaces : []) {
    const fault = values && keyFault(space, "identity", values);
    if (fault) throw new ObjectError(fault);
  }
}
