import type { IdentityType, Space, Topology } from "../../config/topology.ts";
import { joinTerms, keyTerm, nameKey, uniqueTerm } from "../../engine/joining/terms.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { projectedId } from "../../model/ids.ts";
import { faultOf } from "../../model/limits.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { fold, NO_VALUES, type Value } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import { holdersByTerm, idsByTerm } from "../../store/records/term-index.ts";
import type { Table } from "../../store/table.ts";
import { linkedIdentities } from "../../workflow/batch/links.ts";
import { objectsNamed } from "../../workflow/batch/names.ts";
import { identitiesMentioning, objectsMentioning } from "./scan.ts";

/** What a query names: identities, and objects that are linked to nobody. */
export interface Matches {
  readonly identities: readonly Identity[];
  readonly unlinked: readonly Placed[];
}

interface Placed {
  readonly space: Space;
  readonly object: StagedObject;
}

/** A look-up stops when it has more than this. */
export const MOST_MATCHES = 50;

const INCARNATIONS = [0, 1, 2];
const IDENTITY_ID = /^[0-9a-f]{24}$/;
const ATTRIBUTE_AND_VALUE = /^\s*([^=\s]+)\s*=(.+)$/s;

/** The first reading that finds anything decides: an id, a name, and then an attribute's value. */
export async function find(table: Table, topology: Topology, query: string): Promise<Matches> {
  const { name, value } = attributeAndValue(query) ?? { name: "", value: "" };
  const readings = [
    async () => only(isIdentityId(query) ? await identitiesOf(table, [query]) : []),
    async () => withOwners(table, await objectsCalled(table, topology, query.trim())),
    async () => only(await leaversCalled(table, topology, query.trim())),
  ];
  if (fold(value) !== "") {
    readings.push(
      async () => only(await byIndex(table, topology, name, value)),
      async () => only(await byScan(table, topology, name, value)),
      async () => withOwners(table, await objectsHaving(table, topology, name, value)),
    );
  }
  for (const reading of readings) {
    const matches = await reading();
    if (matches.identities.length + matches.unlinked.length > 0) return matches;
  }
  return only([]);
}

/** Those whom an id, a DN, an anchor, or the whole of a join key or unique value names. It scans nothing. */
export async function findIndexed(
  table: Table,
  topology: Topology,
  query: string,
): Promise<Identity[]> {
  const { name, value } = attributeAndValue(query) ?? { value: query };
  const ids = isIdentityId(query) ? [query] : [];
  for (const type of topology.types.values()) {
    const keys = name === undefined ? [...type.attributes.keys()] : [name];
    const terms = [
      ...keys.flatMap((key) => keyTermsOf(type, key, value)),
      ...type.spaces.flatMap(({ connector, outbound }) =>
        outbound.flows.flatMap(({ to, unique }) =>
          unique ? uniqueTerm(connector, to, value) : [],
        ),
      ),
    ];
    ids.push(...(await idsByTerm(table, [...new Set(terms)], type.name, MOST_MATCHES)).flat());
  }
  const { identities } = await withOwners(table, await objectsCalled(table, topology, query));
  return identitiesOf(table, [...identities.map(({ id }) => id), ...ids]);
}

export function isIdentityId(text: string): boolean {
  return IDENTITY_ID.test(text);
}

export function attributeAndValue(query: string) {
  const [, name, value = ""] = ATTRIBUTE_AND_VALUE.exec(query) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), value };
}

/** By DN or anchor, with or without `CONNECTOR:` before it. */
async function objectsCalled(table: Table, { spaces }: Topology, query: string) {
  const found = spaces.map(async (space): Promise<Placed[]> => {
    const names = namesIn(space, query);
    const anchors = names.filter((anchor) => !faultOf({ anchor, attributes: {} }));
    const objects = await getObjects(table, space.id, anchors);
    const keys = names.map((name) => nameKey(space, name));
    for (const object of (await objectsNamed(table, space, names)).values()) {
      if (keys.includes(nameKey(space, nameOf(object)))) objects.set(object.anchor, object);
    }
    return [...objects.values()].map((object) => ({ space, object }));
  });
  return (await Promise.all(found)).flat();
}

/** An identity's id follows from the anchor that projected it, so that finds it once the object is gone. */
async function leaversCalled(table: Table, { spaces }: Topology, query: string) {
  const ids = spaces.flatMap((space) =>
    namesIn(space, query).flatMap((anchor) =>
      INCARNATIONS.map((incarnation) => projectedId(space.id, anchor, incarnation)),
    ),
  );
  return (await identitiesOf(table, ids)).filter(({ departed }) => departed);
}

function namesIn(space: Space, query: string): string[] {
  const prefix = [space.id, space.connector].find((one) => query.startsWith(`${one}:`));
  return prefix ? [query, query.slice(prefix.length + 1).trim()] : [query];
}

/** Only if the index has everyone with this attribute, since a part would pass for the whole. */
async function byIndex(table: Table, { types }: Topology, name: string, value: Value) {
  const terms = [];
  for (const type of types.values()) {
    const keys = keyTermsOf(type, name, value);
    if (keys.length === 0 && type.attributes.has(name)) return [];
    const claims = type.spaces.map(({ connector }) => uniqueTerm(connector, name, value));
    if (keys.length > 0 || !type.others) terms.push(...keys, ...claims);
  }
  const holders = (await holdersByTerm(table, terms)).flat();
  const ids = holders.filter(({ group }) => types.has(group)).map(({ id }) => id);
  const identities = await identitiesOf(table, [...new Set(ids)].slice(0, 2 * MOST_MATCHES));
  return identities.filter((identity) => has(types, identity, name, value));
}

function keyTermsOf(type: IdentityType, name: string, value: Value): string[] {
  const terms = type.spaces
    .flatMap((space) => space.join)
    .filter(({ filters }) => !filters.identity)
    .flatMap((rule) => joinTerms(rule, "identity", { [name]: [value] }));
  return type.keys.includes(name) ? [...terms, keyTerm(name, value)] : terms;
}

async function byScan(table: Table, { types }: Topology, name: string, value: Value) {
  const found: Identity[] = [];
  if (![...types.values()].some((type) => type.others || type.attributes.has(name))) return found;
  for await (const identities of identitiesMentioning(table, value)) {
    found.push(...identities.filter((identity) => has(types, identity, name, value)));
    if (found.length > MOST_MATCHES) break;
  }
  return found;
}

/** By an attribute as a connected system calls it. */
async function objectsHaving(table: Table, { spaces }: Topology, name: string, value: Value) {
  const found: Placed[] = [];
  for (const space of spaces.filter((one) => one.mirror || one.attributes.has(name))) {
    for await (const objects of objectsMentioning(table, space, value)) {
      const having = objects.filter(({ attributes }) => includes(attributes[name], value));
      found.push(...having.map((object) => ({ space, object })));
      if (found.length > MOST_MATCHES) return found;
    }
  }
  return found;
}

function has(types: Topology["types"], identity: Identity, name: string, value: Value): boolean {
  const type = types.get(identity.type);
  const claimed = Object.values(identity.unique ?? {}).flatMap((values) => values[name] ?? []);
  const lists = [type && valuesOf(type, identity)[name], identity.departed?.keys[name], claimed];
  return lists.some((values) => includes(values, value));
}

function includes(values: readonly Value[] | undefined, value: Value): boolean {
  const key = fold(value);
  return (values ?? NO_VALUES).some((each) => fold(each) === key);
}

async function withOwners(table: Table, placed: readonly Placed[]): Promise<Matches> {
  const identities = new Map<string, Identity>();
  const unlinked = [];
  for (const { space, object } of placed.slice(0, 2 * MOST_MATCHES)) {
    const owner = (await linkedIdentities(table, space, [object])).get(object.anchor);
    if (owner) identities.set(owner.id, owner);
    else unlinked.push({ space, object });
  }
  return { identities: [...identities.values()], unlinked };
}

async function identitiesOf(table: Table, ids: readonly string[]): Promise<Identity[]> {
  return [...(await getIdentities(table, ids)).values()];
}

function only(identities: readonly Identity[]): Matches {
  return { identities, unlinked: [] };
}
