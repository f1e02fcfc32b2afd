import type { JoinRule, Reference } from "../../config/rules.ts";
import type { IdentityType, Space } from "../../config/topology.ts";
import type { Change, Entry } from "../../model/change.ts";
import { dnKey } from "../../model/dn.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { connectorOf, digestOf } from "../../model/ids.ts";
import { PLACE } from "../../model/mirror.ts";
import type { Identity, Side, StagedObject } from "../../model/records.ts";
import { type Attributes, except, fold, NO_VALUES, type Value } from "../../model/values.ts";
import { dnsCopiedFrom } from "../accounts/mirror.ts";
import { derivedFacts } from "../values/derived-facts.ts";
import { readable } from "../values/facts.ts";

// A term is something by which objects and identities are looked up. Records that share one meet
// in the index, so no question takes a pass over a space.

const MOST_KEYS = 1000;
const UNIQUE = "unique/";
const NO_RULES: readonly number[] = [];

/** Says why these values cannot be indexed under a space's join rules, if they cannot. */
export function keyFault({ join }: Space, side: Side, attributes: Attributes): string | undefined {
  for (const { label, pairs } of join) {
    let keys = 1;
    for (const pair of pairs) keys *= keysUnder(pair, side, attributes).length;
    if (keys > MOST_KEYS) return `its values make more than ${MOST_KEYS} keys for ${label}`;
  }
  return undefined;
}

/** One term for each way of taking a value from every pair. An empty key gives none. */
export function joinTerms(rule: JoinRule, side: Side, attributes: Attributes): string[] {
  const filter = rule.filters[side];
  if (filter && !unlessFaulty(() => filter.holds(attributes))) return [];
  let terms = ["join"];
  for (const pair of rule.pairs) {
    const { metaverse } = pair;
    const longer = [];
    for (const value of keysUnder(pair, side, attributes)) {
      const key = fold(value);
      if (key === "") continue;
      for (const term of terms) longer.push(`${term}/${metaverse}:${key.length}:${key}`);
    }
    terms = longer;
  }
  return terms;
}

/** A key that cannot be computed finds nobody. This throws its fault, as an `ObjectError`. */
export function checkKeys({ join }: Space, side: Side, attributes: Attributes): void {
  for (const rule of join) computedKeys(rule, side, attributes);
}

/** The places of the join rules under which an object's key cannot be computed. */
export function failingRules(space: Space, entry: Entry): readonly number[] {
  if (!computesKeys(space)) return NO_RULES;
  const attributes = readable(space, entry);
  return space.join.flatMap((rule, index) =>
    unlessFaulty(() => computedKeys(rule, "object", attributes)) ? [] : index,
  );
}

/** Throws `ObjectError`. An identity's keys are only read, so just its filter can fail. */
function computedKeys({ pairs, filters }: JoinRule, side: Side, attributes: Attributes) {
  if (filters[side]?.holds(attributes) === false || side === "identity") return [];
  return pairs.map(({ connector }) => connector.evaluate(attributes));
}

export function computesKeys({ join }: Space): boolean {
  return join.some((rule) => rule.isComputed);
}

/** Held by the accounts that have a failing rule. */
export function unkeyedTerm(space: Space): string {
  return `unkeyed/${space.id}`;
}

function keysUnder(pair: JoinRule["pairs"][number], side: Side, attributes: Attributes) {
  if (side === "identity") return attributes[pair.metaverse] ?? NO_VALUES;
  return unlessFaulty(() => pair.connector.evaluate(attributes)) ?? NO_VALUES;
}

/** The metaverse attributes that a space's join rules read. */
export function joinKeysOf({ join }: Space): string[] {
  return join.flatMap(({ pairs, filters }) => [
    ...pairs.map((pair) => pair.metaverse),
    ...(filters.identity?.inputs ?? []),
  ]);
}

/** The name that a write would give to an object. */
export function nameTakenBy(space: Space, change: Change): string | undefined {
  if (change.type === "rename") return change.newDn;
  if (change.type !== "add") return undefined;
  return change.dn ?? change.set[space.anchor ?? ""]?.[0];
}

/** The form in which the names of a space compare. */
export function nameKey(space: Space, name: string): string {
  return space.namedBy === "dn" ? dnKey(name) : name.trim();
}

export function dnTerm(space: Space, dn: string): string {
  return `dn/${space.connector}/${dnKey(dn)}`;
}

/** A digest, since it outlasts a person who is forgotten. */
export function uniqueTerm(connector: string, attribute: string, value: Value): string {
  return UNIQUE + digestOf(`${connector}/${attribute}/${fold(value)}`, 32);
}

export function isUniqueTerm(term: string): boolean {
  return term.startsWith(UNIQUE);
}

/** Held by every object that points to this name, whether or not anything has the name yet. */
export function pointsToNameTerm(space: Space, name: string): string {
  return `to/${space.connector}/${nameKey(space, name)}`;
}

export function pointsToIdentityTerm(id: string): string {
  return `to/${id}`;
}

/** Held by the identities that have this value in an attribute that references resolve by. */
export function keyTerm(attribute: string, value: Value): string {
  return `key/${attribute}/${fold(value)}`;
}

export function pointsToKeyTerm(attribute: string, value: Value): string {
  return `to-key/${attribute}/${fold(value)}`;
}

/** Held by an identity while the brake holds a loss that this excuse would release. */
export function awaitingTerm(connector: string, excuse: string): string {
  return `awaits/${connector}/${digestOf(excuse)}`;
}

/** Held by the entries of a mirrored tree that are directly under this DN. */
export function childTerm(space: Space, dn: string): string {
  return underTerm(space, dnKey(dn));
}

/** An object's join keys and its DN. */
export function identifyingTerms(space: Space, entry: Entry): string[] {
  const terms = entry.dn === undefined ? [] : [dnTerm(space, entry.dn)];
  const attributes = readable(space, entry);
  for (const rule of space.join) {
    for (const term of joinTerms(rule, "object", attributes)) terms.push(term);
  }
  return terms;
}

export function objectTerms(space: Space, object: StagedObject): string[] {
  const terms = identifyingTerms(space, object);
  if (space.provision && failingRules(space, object).length > 0) terms.push(unkeyedTerm(space));
  for (const { to, unique } of space.outbound.flows) {
    if (!unique) continue;
    for (const value of object.attributes[to] ?? [])
      terms.push(uniqueTerm(space.connector, to, value));
  }
  if (space.mirror && space.provision && object.dn) {
    // In a key, every comma is a separator.
    terms.push(underTerm(space, dnKey(object.dn).replace(/^[^,]*,/, "")));
  }
  for (const dn of dnsCopiedFrom(space, object.attributes)) terms.push(pointsToNameTerm(space, dn));
  for (const { reference } of space.computed ? [] : space.inbound.flows) {
    if (!reference) continue;
    for (const name of reference.candidates(readable(space, object)))
      terms.push(pointsToTerm(space, reference, name));
  }
  // A member that is left because it is nobody's must go once it is somebody's.
  for (const { to, reference, leaves } of space.outbound.flows) {
    if (!reference || leaves !== "unmanaged") continue;
    for (const name of except(object.attributes[to], object.placed?.[to]))
      terms.push(pointsToTerm(space, reference, name));
  }
  return terms;
}

function pointsToTerm(space: Space, { by }: Reference, name: Value): string {
  return by ? pointsToKeyTerm(by, name) : pointsToNameTerm(space, name);
}

/** The terms that come and go with an identity's values. */
export function identityTerms(
  type: IdentityType,
  identity: Identity,
  values: Attributes,
): string[] {
  const terms = new Set<string>();
  for (const space of type.spaces) {
    for (const rule of space.join) {
      for (const term of joinTerms(rule, "identity", identity.departed?.keys ?? values))
        terms.add(term);
    }
  }
  for (const id of referentsOf(type, values)) terms.add(pointsToIdentityTerm(id));
  for (const attribute of identity.departed ? [] : type.keys) {
    for (const value of values[attribute] ?? NO_VALUES) terms.add(keyTerm(attribute, value));
  }
  return [...terms];
}

/** The unique values that are an identity's own. These terms are never given up. */
export function claimTerms({ unique, provisional, links }: Identity): string[] {
  const terms = [];
  for (const slot in unique) {
    for (const [attribute, value] of Object.entries(unique[slot] ?? {})) {
      terms.push(uniqueTerm(connectorOf(slot), attribute, value));
    }
  }
  for (const accounts of [provisional, links]) {
    for (const slot in accounts) {
      const reserved = accounts[slot]?.reserved;
      for (const [attribute, { value }] of reserved ? Object.entries(reserved) : []) {
        terms.push(uniqueTerm(connectorOf(slot), attribute, value));
      }
    }
  }
  return terms;
}

/** The identities whose change may change what is derived or exported for one with these values. */
export function referentsOf(type: IdentityType, values: Attributes): readonly Value[] {
  const { borrowed, flattened } = derivedFacts(type);
  const lists = [...borrowed, ...flattened].map(({ attribute }) => values[attribute]);
  if (type.others) lists.push(values[PLACE.parent]);
  for (const { outbound } of type.spaces) {
    for (const { reference } of outbound.flows)
      if (reference) lists.push(reference.candidates(values));
  }
  return NO_VALUES.concat(...new Set(lists.filter((list) => list !== undefined)));
}

function underTerm(space: Space, key: string): string {
  return `under/${space.id}/${key}`;
}
