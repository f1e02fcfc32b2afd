import type { Space } from "../../config/topology.ts";
import { childTerm, dnTerm, nameKey } from "../../engine/joining/terms.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { dnKey, splitDn } from "../../model/dn.ts";
import { faultOf } from "../../model/limits.ts";
import type { StagedObject } from "../../model/records.ts";
import { getObjects } from "../../store/records/objects.ts";
import { holdersByTerm, idsByTerm } from "../../store/records/term-index.ts";
import type { Table } from "../../store/table.ts";

// A name has one live object, beside any that are missing and any stale hints.
const HOLDERS_OF_A_NAME = 20;

/** The objects that have these names, by `nameKey`. A missing object yields to a present one. */
export async function objectsNamed(
  table: Table,
  space: Space,
  names: Iterable<string>,
): Promise<Map<string, StagedObject>> {
  const anchors = await anchorsNamed(table, space, [...new Set(names)]);
  const named = new Map<string, StagedObject>();
  for (const object of (await getObjects(table, space.id, anchors)).values()) {
    const key = nameKey(space, nameOf(object));
    if (!named.has(key) || !object.missing) named.set(key, object);
  }
  return named;
}

/** For each DN of a mirrored tree, the staged entries that are directly under it. */
export async function objectsUnder(table: Table, space: Space, dns: readonly string[]) {
  const holders = await holdersByTerm(
    table,
    dns.map((dn) => childTerm(space, dn)),
  );
  const objects = await getObjects(
    table,
    space.id,
    holders.flat().map(({ id }) => id),
  );
  return dns.map((dn, index) =>
    (holders[index] ?? [])
      .flatMap(({ id }) => objects.get(id) ?? [])
      .filter((child) => !child.missing && dnKey(splitDn(nameOf(child)).parent) === dnKey(dn)),
  );
}

async function anchorsNamed(table: Table, space: Space, names: readonly string[]) {
  if (space.namedBy === "anchor") return names.map((name) => name.trim()).filter(isAnchor);
  const terms = names.map((dn) => dnTerm(space, dn));
  return (await idsByTerm(table, terms, space.id, HOLDERS_OF_A_NAME)).flat();
}

function isAnchor(anchor: string): boolean {
  return faultOf({ anchor, attributes: {} }) === undefined;
}
