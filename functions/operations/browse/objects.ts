import type { Space, Topology } from "../../config/topology.ts";
import { isDigest } from "../../connectors/secret-key.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { LANES } from "../../model/ids.ts";
import { faultOf } from "../../model/limits.ts";
import type { Ruling } from "../../model/manual-join.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { fold, isBytes } from "../../model/values.ts";
import { getRulings } from "../../store/records/manual-joins.ts";
import { getObjects, objectPartition } from "../../store/records/objects.ts";
import type { Item, Table } from "../../store/table.ts";
import { linkedIdentities } from "../../workflow/batch/links.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { excerptOf } from "../excerpts.ts";
import { inquiryIntoObject } from "../explain/inquiry.ts";
import { explainObject, whatStops } from "../explain/object.ts";
import { collect, stretchesOf } from "../paging.ts";
import { NotFound } from "../refusals.ts";
import { sieveFor } from "../search/scan.ts";
import { asFound } from "../search.ts";
import type { ObjectDetail, ObjectSummary } from "../shapes/identities.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { Site } from "../site.ts";
import { textsOf } from "../texts.ts";

export interface ObjectQuery {
  readonly space: string;
  /** Part of its DN, its anchor or any value, in any letter case. */
  readonly text?: string;
  /** Only those that are linked to nobody. */
  readonly unlinked?: boolean;
}

export async function browseObjects(
  site: Site,
  { text, unlinked, after, limit, ...query }: ObjectQuery & Paging,
): Promise<Page<ObjectSummary>> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const space = spaceWithId(topology, query.space);
  const mayMatch = text === undefined ? () => true : sieveFor([text]);

  async function pick(items: readonly Item[]) {
    const matching = items
      .filter(({ value }) => mayMatch(value))
      .map((item): [Item, StagedObject] => [item, JSON.parse(item.value)])
      .filter(([, object]) => text === undefined || mentions(object, fold(text)));
    const owners = await linkedIdentities(
      table,
      space,
      matching.map(([, object]) => object),
    );
    const listed = matching.filter(([, { anchor }]) => !unlinked || !owners.has(anchor));
    const rulings = await getRulings(
      table,
      space.id,
      listed.map(([, { anchor }]) => anchor),
    );
    return listed.map(([item, object]) => {
      const { anchor } = object;
      return [
        item,
        summaryOf(topology, space, object, owners.get(anchor), rulings.get(anchor)),
      ] as const;
    });
  }

  const ranges = LANES.map((lane) => ({ partition: objectPartition(space.id, lane) }));
  return collect(stretchesOf(table, ranges, after, pick), limit);
}

export async function objectDetail(site: Site, id: string, anchor: string): Promise<ObjectDetail> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const space = spaceWithId(topology, id);
  const object = await objectWithAnchor(table, space, anchor);
  const owner = (await linkedIdentities(table, space, [object])).get(anchor);
  const ruling = (await getRulings(table, space.id, [anchor])).get(anchor);
  const inquiry = await inquiryIntoObject({ table, topology, asOf: Date.now() }, space, object);
  return {
    ...summaryOf(topology, space, object, owner, ruling),
    hasRuling: ruling !== undefined,
    attributes: Object.entries(object.attributes).map(([name, values]) => ({
      attribute: space.attributes.get(name) ?? name,
      ...textsOf(excerptOf(values)),
    })),
    reasons: owner
      ? await whatStops(inquiry, space, object)
      : (await explainObject(inquiry, space, object)).reasons,
  };
}

export function spaceWithId({ spaces }: Topology, id: string): Space {
  const space = spaces.find((one) => one.id === id);
  if (space) return space;
  throw new NotFound(
    `There is no space ${id}. There are ${spaces.map((one) => one.id).join(", ")}.`,
  );
}

export async function objectWithAnchor(table: Table, space: Space, anchor: string) {
  const isFit = !faultOf({ anchor, attributes: {} });
  const object = isFit ? (await getObjects(table, space.id, [anchor])).get(anchor) : undefined;
  if (object) return object;
  throw new NotFound(`${space.id} has no object with that anchor.`);
}

function mentions({ anchor, dn = "", attributes }: StagedObject, text: string): boolean {
  const values = [anchor, dn, ...Object.values(attributes).flat()];
  return values.some((value) => !isBytes(value) && !isDigest(value) && fold(value).includes(text));
}

function summaryOf(
  topology: Topology,
  space: Space,
  object: StagedObject,
  owner: Identity | undefined,
  ruling: Ruling | undefined,
): ObjectSummary {
  return {
    space: space.id,
    anchor: object.anchor,
    name: nameOf(object),
    state: stateOf(object, owner, ruling),
    identity: owner && { id: owner.id, label: asFound(topology, owner).label },
  };
}

function stateOf(object: StagedObject, owner?: Identity, ruling?: Ruling): ObjectSummary["state"] {
  if (object.missing) return "gone";
  if (owner) return "linked";
  if (ruling?.verdict === "excluded") return "excluded";
  return object.excluded ? "out of scope" : "unlinked";
}
