import type { IdentityType, Topology } from "../config/topology.ts";
import { isDigest } from "../connectors/secret-key.ts";
import { nameOf } from "../engine/values/facts.ts";
import { describe } from "../engine/values/labels.ts";
import { attributeNamed, valuesOf } from "../engine/values/precedence.ts";
import { RejoinError } from "../model/errors.ts";
import { isFact } from "../model/facts.ts";
import type { Identity } from "../model/records.ts";
import { fold, isBytes, type Value } from "../model/values.ts";
import { topologyInForce } from "../workflow/run/retired.ts";
import { firstOf } from "./excerpts.ts";
import { attributeAndValue, find } from "./search/find.ts";
import { identitiesMentioning } from "./search/scan.ts";
import type { Site } from "./site.ts";

export interface Found {
  readonly id: string;
  readonly type: string;
  readonly label: string;
  readonly departed?: true;
}

export interface Hit extends Found {
  /** The values that matched. Those of an account are under `CONNECTOR` or `CONNECTOR ATTRIBUTE`. */
  readonly matches: Record<string, readonly Value[]>;
}

export interface SearchOptions {
  /** The whole value, and not any part of it. */
  readonly exact?: boolean;
  /** Those who have departed too. */
  readonly leavers?: boolean;
  readonly limit?: number;
}

/** Some values of an identity, the name that a search knows them by, and the one that it shows. */
type Field = readonly [name: string | undefined, title: string, values: readonly Value[]];

const NAMED_IN_AN_ERROR = 5;

/**
 * The identities, departed ones included, that a query names: an id, `ATTRIBUTE=VALUE`, or the DN
 * or anchor of a linked object, with or without `CONNECTOR:`. Of very many, only some.
 */
export async function findIdentities(site: Site, query: string): Promise<readonly Identity[]> {
  const { table } = site.home;
  return (await find(table, await topologyInForce(table, site.topology), query)).identities;
}

export async function soleIdentity(site: Site, query: string): Promise<Identity> {
  const all = await findIdentities(site, query);
  const [identity, rival] = all;
  if (!identity) throw nobodyMatches(query);
  if (!rival) return identity;
  const named = all.slice(0, NAMED_IN_AN_ERROR).map((one) => asFound(site.topology, one));
  const lines = named.map(({ id, label }) => `\n  ${id}  ${label}`);
  throw new RejoinError(`Several identities match ${query}. Give one's id:${lines.join("")}`);
}

export function nobodyMatches(query: string): RejoinError {
  return new RejoinError(
    `Nobody matches ${query}. Give an id, ATTRIBUTE=VALUE, a DN or an anchor, or try rejoin search --leavers.`,
  );
}

export function asFound({ types }: Topology, identity: Identity): Found {
  const { id, departed } = identity;
  const type = types.get(identity.type);
  const label = departed?.label ?? (type ? describe(type, identity) : id);
  return { id, type: identity.type, label, departed: departed && true };
}

/** Finds `TEXT` in any attribute, DN or anchor, or `ATTRIBUTE=TEXT` in one, in any letter case. */
export async function search(site: Site, query: string, options: SearchOptions = {}) {
  const { table } = site.home;
  const { exact, leavers, limit = Number.POSITIVE_INFINITY } = options;
  const topology = await topologyInForce(table, site.topology);
  const { text, matchesIn } = matcherFor(query, exact);

  const hits: Hit[] = [];
  for await (const identities of identitiesMentioning(table, text)) {
    for (const identity of identities) {
      const type = topology.types.get(identity.type);
      if (!type || (identity.departed && !leavers)) continue;
      const matches = matchesIn(type, identity);
      if (matches.length === 0) continue;
      if (hits.length === limit) return { hits: byLabel(hits), more: true };
      hits.push({ ...asFound(topology, identity), matches: Object.fromEntries(matches) });
    }
  }
  return { hits: byLabel(hits), more: false };
}

/** `text` is what any record that matches must hold. */
export function matcherFor(query: string, exact = false) {
  const { name, value } = attributeAndValue(query) ?? { value: query };
  const [part, whole] = [fold(value), fold(query)];
  if (part === "") throw new RejoinError("Give some text to search for.");
  const isMatch = ([field]: Field, held: Value) => {
    // A query such as `ou=sales` may also be part of a DN.
    const wanted = field === name || name === undefined ? part : field ? undefined : whole;
    if (wanted === undefined || isBytes(held) || isDigest(held)) return false;
    return exact ? fold(held) === wanted : fold(held).includes(wanted);
  };
  const matchesIn = (type: IdentityType, identity: Identity) =>
    fieldsOf(type, identity)
      .map((field) => [field[1], firstOf(field[2].filter((held) => isMatch(field, held)))] as const)
      .filter(([, values]) => values.length > 0);
  return { text: value, matchesIn };
}

function fieldsOf(type: IdentityType, identity: Identity): Field[] {
  const { departed, links, unique = {} } = identity;
  const fields: Field[] = departed ? [[undefined, "name", [departed.label]]] : [];
  for (const [name, values] of Object.entries({ ...departed?.keys, ...valuesOf(type, identity) })) {
    if (isFact(name) || attributeNamed(type, name)?.refersTo.length) continue;
    fields.push([name, type.attributes.get(name)?.spelling ?? name, values]);
  }
  for (const [slot, link] of Object.entries(links)) {
    fields.push([undefined, slot, [...new Set([nameOf(link), link.anchor])]]);
  }
  for (const [slot, values] of Object.entries(unique)) {
    for (const [name, value] of Object.entries(values))
      fields.push([name, `${slot} ${name}`, [value]]);
  }
  return fields;
}

function byLabel(hits: Hit[]): Hit[] {
  return hits.sort((one, other) => (one.label < other.label ? -1 : 1));
}
