import type { IdentityType, Space, Topology } from "../../config/topology.ts";
import { nameKey } from "../../engine/joining/terms.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { RejoinError } from "../../model/errors.ts";
import { faultOf } from "../../model/limits.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { fromText } from "../../model/values.ts";
import { getRulings } from "../../store/records/manual-joins.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";
import { connectorNamed } from "../../workflow/batch/batch.ts";
import { objectsNamed } from "../../workflow/batch/names.ts";
import { Misuse } from "../refusals.ts";
import { findIdentities } from "../search.ts";
import type { Site } from "../site.ts";

const SHOWN = 5;

type Named = Pick<StagedObject, "anchor" | "dn">;

/** Those of a connector, the one called `CONNECTOR/OBJECT`, or with no name those of all connectors. */
export function spacesCalled(topology: Topology, name?: string): readonly Space[] {
  const all = topology.connectors.flatMap(({ spaces }) => spaces);
  if (name === undefined) return all;
  const exact = all.filter(({ id }) => id === name);
  return exact.length > 0 ? exact : connectorNamed(topology, name).spaces;
}

export async function objectCalled({ topology, home }: Site, connector: string, name: string) {
  const found: { space: Space; object: Named }[] = [];
  for (const space of spacesCalled(topology, connector)) {
    const object = await objectIn(home.table, space, fromText(name.trim()));
    if (object) found.push({ space, object });
  }
  const [first] = found;
  if (!first) {
    throw new Misuse(
      `${connector} has no object with the DN or anchor ${name}, as far as it has been read.`,
      "If the object is new, run first; run --no-provision creates no accounts.",
    );
  }
  if (found.length === 1) return first;
  const spaces = found.map(({ space }) => space.id).join(" or ");
  throw new RejoinError(`${connector} has several objects called ${name}. Name it as ${spaces}.`);
}

/** An object that is gone is still known by its anchor, if a ruling on it stands. */
async function objectIn(table: Table, space: Space, name: string): Promise<Named | undefined> {
  const key = nameKey(space, name);
  const named = (await objectsNamed(table, space, [name])).get(key);
  if (named) return named;
  if (faultOf({ anchor: name, attributes: {} })) return undefined;
  const object = (await getObjects(table, space.id, [name])).get(name);
  return object ?? (await getRulings(table, space.id, [name])).get(name);
}

export async function identityCalled(
  site: Site,
  type: IdentityType,
  query = "",
): Promise<Identity> {
  const found = (await findIdentities(site, query)).filter((one) => one.type === type.name);
  const [first] = found;
  if (!first) {
    throw new Misuse(`No ${type.name} matches ${query}.`, "Give an id, or ATTRIBUTE=VALUE.");
  }
  if (found.length === 1) return first;
  const lines = found.slice(0, SHOWN).map((one) => `\n  ${one.id}  ${labelOf(type, one)}`);
  throw new RejoinError(
    `More than one ${type.name} matches ${query}. Give the id of the one that you mean:${lines.join("")}${found.length > SHOWN ? "\n  and others" : ""}`,
  );
}
