import type { JoinRule } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import type { Entry, Probe, Sighting } from "../../model/change.ts";
import { type Identity, withKey } from "../../model/records.ts";
import { type Attributes, fold, NO_VALUES, union } from "../../model/values.ts";
import { contradicts } from "../joining/join.ts";
import { joinTerms, uniqueTerm } from "../joining/terms.ts";
import { readable } from "../values/facts.ts";

// Before an account is made, its system is asked about objects that no read has shown us.

/** An account that is about to be made. */
export interface Newcomer {
  readonly identity: Identity;
  readonly values: Attributes;
  readonly set: Attributes;
}

export type Finding =
  /** It may be their account. `terms` are those that say so, and `by` names them for people. */
  | {
      readonly kind: "account";
      readonly sightings: readonly Sighting[];
      readonly by: string;
      readonly terms: readonly string[];
    }
  /** These unique values are someone else's. */
  | { readonly kind: "taken"; readonly terms: readonly string[] };

/** What would show an existing account of theirs, or a holder of one of their unique values. */
export function probesFor(space: Space, { values, set }: Newcomer): Probe[] {
  const probes = space.join.flatMap((rule) => probesUnder(space, rule, values, set));
  for (const { to, unique } of space.outbound.flows) {
    const value = unique ? set[to]?.[0] : undefined;
    if (value !== undefined) probes.push({ [to]: value });
  }
  return probes;
}

/** A key that is computed cannot be searched for, but what we would write to its inputs can. */
function probesUnder(space: Space, { pairs }: JoinRule, values: Attributes, set: Attributes) {
  let probes: Probe[] = [{}];
  for (const { metaverse, connector } of pairs) {
    const keys = values[metaverse] ?? NO_VALUES;
    const inputs = connector.inputs.filter((input) => space.attributes.has(input));
    if (keys.length === 0 || inputs.length === 0) return [];
    for (const input of inputs) {
      const likely = inputs.length === 1 ? union(keys, set[input]) : (set[input] ?? NO_VALUES);
      probes = probes.flatMap((probe) => likely.map((value) => withKey(probe, input, value)));
    }
  }
  return probes;
}

/** An entry's join keys and unique values. */
export function tellingTerms(space: Space, entry: Entry): string[] {
  return [...keysOf(space, entry).flat(), ...uniqueTermsIn(space, entry.attributes)];
}

/**
 * What sightings mean for a new account. `holdersOf` finds them by their telling terms, and
 * `disowned` are the terms that a person has ruled out for this identity.
 */
export function findingFor(
  space: Space,
  { identity, values, set }: Newcomer,
  holdersOf: (term: string) => readonly Sighting[],
  disowned: readonly string[],
): Finding | undefined {
  const rivals = (term: string) => holdersOf(term).filter((one) => !isLinkedTo(identity, one));
  const accounts = (term: string) =>
    disowned.includes(term) ? [] : rivals(term).filter(({ standing }) => standing !== "other");

  const keys = space.join.map((rule) => joinTerms(rule, "identity", values));
  for (const [index, terms] of keys.entries()) {
    const sightings = [...new Set(terms.flatMap(accounts))];
    const by = space.join[index]?.label ?? "";
    if (sightings.length > 0) return { kind: "account", sightings, by, terms };
  }

  const taken = uniqueTermsIn(space, set).filter((term) => rivals(term).length > 0);
  if (taken.length === 0) return undefined;
  // An account that we made is known by its login, even where no join rule would find it.
  const own = Object.entries(identity.unique?.[space.slot] ?? {})
    .filter(([name, value]) => fold(set[name]?.[0] ?? "") === fold(value))
    .map(([name, value]) => uniqueTerm(space.connector, name, value));
  const sightings = [...new Set(own.flatMap(accounts))].filter(
    (one) => !keysOf(space, one).some((theirs, rule) => contradicts(keys[rule] ?? [], theirs)),
  );
  return sightings.length > 0
    ? { kind: "account", sightings, by: "a unique value that was theirs", terms: own }
    : { kind: "taken", terms: taken };
}

function keysOf(space: Space, entry: Entry): string[][] {
  return space.join.map((rule) => joinTerms(rule, "object", readable(space, entry)));
}

function uniqueTermsIn({ connector, outbound }: Space, attributes: Attributes): string[] {
  return outbound.flows.flatMap(({ to, unique }) =>
    unique ? (attributes[to] ?? NO_VALUES).map((value) => uniqueTerm(connector, to, value)) : [],
  );
}

/** One directory may hold both a person's source entry and their new account. */
function isLinkedTo({ links }: Identity, { anchor, dn }: Sighting): boolean {
  return Object.values(links).some(
    (link) => dn !== undefined && link.anchor === anchor && link.dn === dn,
  );
}
