import type { Flow } from "../../config/rules.ts";
import type { IdentityType, Space } from "../../config/topology.ts";
import type { Ask, Consents } from "../../model/approval.ts";
import type { Change } from "../../model/change.ts";
import { fact } from "../../model/facts.ts";
import { type Identity, type Link, type StagedObject, unlessEmpty } from "../../model/records.ts";
import { type Attributes, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import { type Destination, editsInWaiting } from "../rules/approvals.ts";
import { type Reaction, react } from "../rules/events.ts";
import { isEntitled, standsIn } from "../rules/scope.ts";
import { heldIn } from "../staging/echo.ts";
import { inContext } from "../values/facts.ts";
import { type Resolve, resolved } from "../values/import-flow.ts";
import { attributeNamed, negotiates, originOf } from "../values/precedence.ts";
import { granted, withoutFulfilled } from "./deferred.ts";
import { deprovisioning } from "./deprovisioning.ts";
import { heldBackByLock, wouldLiftOwnLock } from "./locks.ts";
import { keyFor, placedFor, reconciled } from "./members.ts";
import { exportsOf } from "./mirror.ts";
import { changesParent, newDnFor, placeFor } from "./naming.ts";
import { isNumberedName, numberedName } from "./numbering.ts";

/** How a linked account differs from what it should be. */
export type Difference =
  | { readonly kind: "delete" }
  /** A move follows by itself, once nothing is left to `set`. */
  | { readonly kind: "disable"; readonly set: Attributes; readonly newDn?: string }
  | {
      readonly kind: "update";
      readonly set: Attributes;
      /** The flows that `set` came from. */
      readonly flows: readonly Flow[];
      readonly newDn?: string;
      /** The account is one that we disabled, and its person is back. */
      readonly enables: boolean;
    };

/** What exporting needs to know beyond the identity and its account. */
export interface OutboundView {
  readonly resolve: Resolve;
  /** The name of an identity's account. */
  nameOf(id: string): string | undefined;
  /** Whether a member that we do not want is the account of some identity. */
  isManaged(name: Value, flow: Flow): boolean;
  readonly now: number;
  /** Earlier than `now` only in a plan for a later day. */
  readonly realNow: number;
}

/** An identity, as one target sees it. */
export interface Subject {
  readonly type: IdentityType;
  readonly space: Space;
  readonly identity: Identity;
  readonly values: Attributes;
  readonly consents?: Consents;
}

export interface Assessment {
  readonly difference?: Difference;
  /** The link and our copy of the account, with what must be remembered before any write. */
  readonly link: Link;
  readonly object: StagedObject;
  /** Whether the account counts as disabled once it no longer differs. */
  readonly disabled: boolean;
  /** What must be approved, and for which event. */
  readonly approval?: { readonly asks: readonly Ask[]; readonly event: Change["type"] };
}

/** Compares an account with what the rules say of it. Throws `ObjectError`. */
export function assess(
  subject: Subject,
  link: Link,
  object: StagedObject,
  view: OutboundView,
): Assessment {
  const { space, identity, values } = subject;
  const untouched = { link, object, disabled: link.disabled === true };
  if (object.excluded && !object.putOutside) return untouched;
  // Its identity knows only what it has said itself, so an export would clear all the rest.
  if (standsIn(space, link)) return untouched;
  if (isEntitled(space, identity, values, view.now))
    return upkeep(subject, withoutFulfilled(link, object), object, view);
  return link.unclaimed || isOrigin(subject, link)
    ? untouched
    : deprovisioning(subject, link, object, view);
}

/** To deprovision the object that keeps an identity here would end all of its accounts. */
function isOrigin({ space, identity: { departed, owner } }: Subject, link: Link): boolean {
  if (departed) return false;
  return owner ? owner === space.slot : space.project && link.by !== "provisioning";
}

/** Runs the exports for an account, or for one that is to be made. References are still ids. */
export function reactionFor(
  subject: Subject,
  flows: readonly Flow[],
  link?: Link,
  has?: Destination["has"],
): Reaction {
  const { type, space, identity, values, consents } = subject;
  const occasion = {
    attributes: inContext(type, space, "outbound", identity, values, link?.by ?? "provisioning"),
    memory: link?.outbound,
    event: link ? undefined : ("add" as const),
    isDisabled: link?.disabled,
    has,
    consents,
  };
  return react(space.outbound, occasion, (attributes) => {
    const flowed: Record<string, readonly Value[]> = {};
    for (const flow of flows) {
      if (isSettled(space, flow, link) || flow.applies?.(attributes) === false) continue;
      flowed[flow.to] = flow.evaluate(attributes);
    }
    const place = placeFor(space, attributes, link === undefined);
    if (place) flowed[fact.parent] = place;
    return flowed;
  });
}

function upkeep(
  subject: Subject,
  link: Link,
  object: StagedObject,
  view: OutboundView,
): Assessment {
  const { type, space, values } = subject;
  const flows = exportsOf(type, space, values, object.attributes);
  const has = hasAlready(subject, flows, object, view);
  const { flowed, aborted, asks, memory } = reactionFor(subject, flows, link, has);
  const approval = { asks, event: memory?.event ?? "modify" };
  const enables = link.disabled === true;
  if (enables && aborted && memory?.event === "add") {
    return { ...deprovisioning(subject, link, object, view), approval };
  }
  const set = enables ? enabling(subject, link, object) : {};
  const placed: Record<string, readonly Value[]> = {};
  const edited = editsInWaiting(space.inbound, link.inbound?.waits);
  for (const flow of flows) {
    const isLeft =
      isSettled(space, flow, link) ||
      edited.includes(flow.to) ||
      wouldLiftOwnLock(space, flow, object);
    const given = isLeft ? undefined : flowed[flow.to];
    const wanted = given && wantedOf(flow, given, link, view);
    const own =
      wanted && flow.leaves
        ? placedFor(space, flow, object, oursAmong(subject, flow, wanted))
        : undefined;
    const answeredFor = flow.leaves && (own ?? object.placed?.[flow.to]);
    if (answeredFor) placed[flow.to] = answeredFor;
    if (!wanted) continue;
    // Under another parent the plain name may be free.
    const moves = flow.uniqueInParent && changesParent(object.dn, flowed[fact.parent]);
    const next = valuesToWrite(
      space,
      moves ? { ...flow, uniqueInParent: false } : flow,
      object,
      wanted,
      view,
    );
    if (next) set[flow.to] = next;
    else delete set[flow.to];
  }
  for (const name of heldBackByLock(space, object, set)) delete set[name];
  const newDn = newDnFor(subject, object.dn, set, flowed[fact.parent], view.nameOf);
  const differs = newDn !== undefined || unlessEmpty(set) !== undefined;
  const isPlaced = [...Object.keys(placed), ...Object.keys(object.placed ?? {})].every(
    (name) =>
      name in placed && object.placed?.[name] && sameValues(placed[name], object.placed[name]),
  );
  return {
    difference: differs ? { kind: "update", set, flows, newDn, enables } : undefined,
    link: {
      ...link,
      unclaimed: undefined,
      leftAt: undefined,
      overwritten: enables ? link.overwritten : undefined,
      outbound: memory,
    },
    object: isPlaced ? object : { ...object, placed: unlessEmpty(placed) },
    disabled: false,
    approval,
  };
}

/** What a flow gave, in the form in which an existing account is to hold it. */
function wantedOf(flow: Flow, given: readonly Value[], link: Link, view: OutboundView) {
  if (flow.unique) return granted(link, flow, given);
  if (flow.uniqueInParent) return given.map((name) => numberedName(name, 1, flow.maxLength));
  return resolved(flow, given, view.resolve);
}

/** What would take no write needs no approval, unless a reference in it may yet come to resolve. */
function hasAlready(
  subject: Subject,
  flows: readonly Flow[],
  object: StagedObject,
  view: OutboundView,
) {
  return (name: string, values: readonly Value[]) => {
    const flow = flows.find(({ to }) => to === name);
    if (!flow) return newDnFor(subject, object.dn, {}, values, view.nameOf) === undefined;
    const wanted = resolved(flow, values, view.resolve);
    return (
      wanted.length === values.length && !valuesToWrite(subject.space, flow, object, wanted, view)
    );
  };
}

/** Takes back what disabling wrote. The flows then have their say. */
function enabling({ space, identity }: Subject, link: Link, { attributes }: StagedObject) {
  const set: Record<string, readonly Value[]> = {};
  for (const name in { ...space.disabled, ...link.overwritten }) {
    const own = identity.unique?.[space.slot]?.[name];
    const values = link.overwritten?.[name] ?? (own === undefined ? NO_VALUES : [own]);
    // An attribute that `disabled` no longer names may no longer be read.
    const isSeen = space.attributes.has(name) || space.mirror;
    if (!isSeen || !sameValues(attributes[name], values)) set[name] = values;
  }
  return set;
}

/** What is set once is set again only where disabling has lost its value, and never if it is unique. */
function isSettled(space: Space, { once, unique, to }: Flow, link: Link | undefined): boolean {
  if (!once || !link || link.deferred?.includes(to)) return false;
  return (
    unique || !link.disabled || !(to in space.disabled) || Boolean(link.overwritten?.[to]?.length)
  );
}

function valuesToWrite(
  space: Space,
  flow: Flow,
  object: StagedObject,
  wanted: readonly Value[],
  { isManaged }: OutboundView,
): readonly Value[] | undefined {
  if (sameValues(heldIn(object, flow.to), wanted)) return undefined;
  if (flow.uniqueInParent && hasNumberedName(object, flow, wanted)) return undefined;
  const sent = object.sent?.[flow.to];
  if (sent && sameValues(sent, wanted)) return undefined;
  if (!flow.leaves && !keyFor(space, flow)) return wanted;
  return reconciled(space, flow, object, wanted, (name) => isManaged(name, flow));
}

function hasNumberedName(
  { attributes }: StagedObject,
  { to, maxLength }: Flow,
  [wanted]: readonly Value[],
) {
  const [held, ...others] = attributes[to] ?? NO_VALUES;
  return (
    held !== undefined &&
    wanted !== undefined &&
    !others[0] &&
    isNumberedName(held, wanted, maxLength)
  );
}

/** What a system gets back of its own word stays its own, or it would lose its only source. */
function oursAmong({ type, space, identity }: Subject, flow: Flow, wanted: readonly Value[]) {
  const isTheirs = (name: string) => {
    const attribute = attributeNamed(type, name);
    if (!attribute?.twoWay.includes(space.slot) || negotiates(attribute, space.slot)) return false;
    return originOf(type, identity, name) === space.slot;
  };
  return flow.sources.some(isTheirs) ? NO_VALUES : wanted;
}
