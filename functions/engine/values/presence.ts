import type { IdentityType, Space } from "../../config/topology.ts";
import { isProjection, LINKED_BY_HAND } from "../../model/manual-join.ts";
import { type Identity, isSameRecord, type Link, withLink } from "../../model/records.ts";
import type { Attributes } from "../../model/values.ts";
import { stageProvisional } from "../accounts/provisioning.ts";
import { joinKeysOf } from "../joining/terms.ts";
import { covers, isInForce, standsIn } from "../rules/scope.ts";
import { describe } from "./labels.ts";
import { handedOver } from "./negotiation.ts";
import { valuesOf } from "./precedence.ts";

const NAMELESS = { keys: {}, label: "" };

/**
 * An identity is here as long as its owner's object is in force or, where it has no owner, that of
 * any projecting connector. Gives the very same identity if nothing follows.
 */
export function reconsider(
  type: IdentityType,
  given: Identity,
  now: number,
  before = given,
): Identity {
  const identity = withOwner(type, withoutStandIn(type, atTime(given, now)), before);
  if (!isHere(type, identity, before)) return away(type, identity, before);
  return stageProvisional(
    type,
    identity.departed ? { ...identity, departed: undefined } : identity,
    now,
  );
}

function isHere(
  { owner: rules, spaces }: IdentityType,
  { owner, links }: Identity,
  before: Identity,
) {
  if (rules) return owner !== undefined && isInForce(links[owner]);
  // The account that a leaver left behind does not bring them back when its connector starts to project.
  const isLeftBehind = (link?: Link) =>
    before.departed && (link?.by === "provisioning" || link?.disabled);
  return spaces.some(
    (space) => sustains(space, links[space.slot]) && !isLeftBehind(links[space.slot]),
  );
}

/** Passes ownership to the first connector whose rule matches. Throws `ObjectError`. */
export function withChosenOwner(
  type: IdentityType,
  given: Identity,
  now: number,
  hasVanishedFrom: (slot: string) => boolean,
): Identity {
  if (!type.owner?.length || given.departed) return given;
  const identity = atTime(given, now);
  const values = valuesOf(type, identity);
  const chosen = type.owner.find(
    ({ slot, when, implied }) =>
      isInForce(identity.links[slot]) &&
      !(implied && identity.links[slot].by === "provisioning") &&
      !hasVanishedFrom(slot) &&
      (when?.holds(values) ?? true),
  );
  return chosen && chosen.slot !== identity.owner ? handedOver(type, identity, chosen.slot) : given;
}

export function mayTakeOver(type: IdentityType, { owner }: Identity, slot: string): boolean {
  return owner !== slot && (type.owner ?? []).some((rule) => rule.slot === slot);
}

function sustains(space: Space, link: Link | undefined): boolean {
  return isInForce(link) && (space.project || standsIn(space, link));
}

/** Once a source knows the person, it is for that source to say when they leave. */
function withoutStandIn({ spaces }: IdentityType, identity: Identity): Identity {
  const { links, owner } = identity;
  const slot = spaces.find((space) => standsIn(space, links[space.slot]))?.slot;
  const link = slot === undefined ? undefined : links[slot];
  if (!slot || !link) return identity;
  if (!spaces.some((space) => space.project && isInForce(links[space.slot]))) return identity;
  const relieved = withLink(identity, slot, { ...link, by: LINKED_BY_HAND });
  return owner === slot ? { ...relieved, owner: undefined } : relieved;
}

function atTime(given: Identity, now: number): Identity {
  let identity = given;
  for (const slot in given.links) {
    const link = given.links[slot];
    const idle = (link?.period && !covers(link.period, now)) || undefined;
    if (link && link.idle !== idle) identity = withLink(identity, slot, { ...link, idle });
  }
  return identity;
}

/** The creator is the first owner, and whoever brings a leaver back is the next. */
function withOwner(type: IdentityType, identity: Identity, before: Identity): Identity {
  if (!type.owner) return identity.owner ? { ...identity, owner: undefined } : identity;
  const { owner, links } = identity;
  if (owner && !before.departed && isInForce(links[owner])) return identity;
  const sources = type.spaces.filter((space) => sustains(space, links[space.slot]));
  const next = before.departed
    ? sources.find(({ slot }) => !isInForce(before.links[slot]))
    : owner
      ? sources.find((source) => owner === before.owner && inherits(type, identity, source))
      : (sources.find(({ slot }) => isProjection(links[slot]?.by)) ?? sources[0]);
  return next && next.slot !== owner ? handedOver(type, identity, next.slot) : identity;
}

/** Only the owner's word ends an identity, and neither a removed connector nor a lapsed creator has one. */
function inherits(
  { owner: rules = [], spaces }: IdentityType,
  { owner = "", links }: Identity,
  heir: Space,
) {
  const ruleFor = (slot: string) => rules.find((rule) => rule.slot === slot);
  if (ruleFor(owner)?.implied) return ruleFor(heir.slot) !== undefined;
  if (spaces.some(({ slot, retired }) => slot === owner && retired)) return true;
  // An account that is only a copy of the lapsed object would keep its person here for ever.
  return links[owner]?.idle === true && !ruleFor(owner) && !heir.provision;
}

function away(type: IdentityType, identity: Identity, before: Identity): Identity {
  const links = Object.values(identity.links);
  // An object that is only outside its period goes on saying who this is.
  const speaking = links.some((link) => link.idle)
    ? { ...identity, departed: identity.departed ?? NAMELESS }
    : undefined;
  const earlier = identity.departed;
  const departed = {
    keys: {
      ...(earlier?.keys ?? joinKeysIn(type, before)),
      ...(speaking && joinKeysIn(type, speaking)),
    },
    label: speaking || !earlier ? describe(type, speaking ?? before) : earlier.label,
  };
  const settled = links.length > 0 ? identity.settled : undefined;
  if (isSameRecord(departed, earlier) && settled === identity.settled) return identity;
  return { ...identity, departed, settled, provisional: undefined };
}

function joinKeysIn(type: IdentityType, identity: Identity): Attributes {
  const keys = type.spaces.flatMap(joinKeysOf);
  const values = Object.entries(valuesOf(type, identity));
  return Object.fromEntries(values.filter(([name]) => keys.includes(name)));
}
