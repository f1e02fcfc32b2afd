import type { Space } from "../../config/topology.ts";
import { projectedId } from "../../model/ids.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";

/** The identity that an object may belong to. One that projected needs no hint to say so. */
export function hintedIdentity(space: Space, object: StagedObject): string {
  return object.identity ?? projectedId(space.id, object.anchor);
}

/** The identities that these objects are linked to, by anchor. */
export async function linkedIdentities(
  table: Table,
  space: Space,
  objects: Iterable<StagedObject>,
): Promise<Map<string, Identity>> {
  const hints = [...objects].map(
    (object) => [object.anchor, hintedIdentity(space, object)] as const,
  );
  const identities = await getIdentities(
    table,
    hints.map(([, id]) => id),
  );
  const owners = new Map<string, Identity>();
  for (const [anchor, id] of hints) {
    const identity = identities.get(id);
    if (identity?.links[space.slot]?.anchor === anchor) owners.set(anchor, identity);
  }
  return owners;
}

/** The objects that these identities are linked to in a space, by identity. */
export async function accountsOf(
  table: Table,
  space: Space,
  identities: Iterable<Identity>,
): Promise<Map<string, StagedObject>> {
  const ids = new Map<string, string>();
  for (const { id, links } of identities) {
    const link = links[space.slot];
    if (link) ids.set(link.anchor, id);
  }
  const objects = await getObjects(table, space.id, ids.keys());
  const accounts = new Map<string, StagedObject>();
  for (const [anchor, id] of ids) {
    const object = objects.get(anchor);
    if (object) accounts.set(id, object);
  }
  return accounts;
}
