import type { Flow } from "../../config/rules.ts";
import type { IdentityType, Space } from "../../config/topology.ts";
import { excerptOf } from "../../engine/brake/excerpts.ts";
import { nameOf, readable } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { spaceId } from "../../model/ids.ts";
import type { AmbiguousItem, InboxItem } from "../../model/inbox.ts";
import type { Side } from "../../model/records.ts";
import { type Attributes, fold, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import type { Site } from "../site.ts";

/** The one who waits beside the candidates, as the state has them now. */
export interface Comparison {
  readonly subject: string;
  readonly rows: readonly {
    readonly attribute: string;
    readonly subject: readonly string[];
    /** In the order of the item's candidates. */
    readonly candidates: readonly {
      readonly values: readonly string[];
      readonly differs: boolean;
    }[];
  }[];
}

/** Something that the rules say both sides have, and how each side gives it. */
type Trait = Record<Side, (attributes: Attributes) => readonly Value[] | undefined>;

interface Party {
  readonly side: Side;
  readonly id: string;
}

const MOST_VALUES = 10;

/** By item, for the ambiguous joins among these. */
export async function comparisonsFor({ topology, home }: Site, items: readonly InboxItem[]) {
  const comparisons = new Map<string, Comparison>();
  const joins = items.filter((item) => item.kind === "ambiguous");
  for (const space of topology.spaces) {
    const own = joins.filter(({ connector, type }) => spaceId(connector, type) === space.id);
    const type = typeNamed(topology, space.type);
    const parties = own.flatMap((item) => [subjectOf(item), ...item.candidates]);
    const recordOf = await load(home.table, type, space, parties);
    const traits = [...traitsOf(type, space)];
    for (const item of own) {
      const read = (trait: Trait, party: Party) =>
        unlessFaulty(() => trait[party.side](recordOf(party).attributes)) ?? NO_VALUES;
      // Of an entry that no read shows, we hold no values to compare.
      const isUnseen = item.candidates.every((party) => recordOf(party).isUnknown);
      const rows = (isUnseen ? [] : traits).flatMap(([attribute, trait]) =>
        rowOf(
          attribute,
          read(trait, subjectOf(item)),
          item.candidates.map((party) => read(trait, party)),
        ),
      );
      comparisons.set(item.id, { subject: recordOf(subjectOf(item)).label, rows });
    }
  }
  return comparisons;
}

function subjectOf({ side, retry }: AmbiguousItem): Party {
  return { side, id: retry.task.id };
}

async function load(table: Table, type: IdentityType, space: Space, parties: readonly Party[]) {
  const idsOn = (side: Side) => parties.filter((party) => party.side === side).map(({ id }) => id);
  const identities = await getIdentities(table, idsOn("identity"));
  const objects = await getObjects(table, space.id, idsOn("object"));
  return ({ side, id }: Party): { label: string; attributes: Attributes; isUnknown?: true } => {
    const [identity, object] =
      side === "identity" ? [identities.get(id)] : [undefined, objects.get(id)];
    if (object)
      return { label: `${space.connector} ${nameOf(object)}`, attributes: readable(space, object) };
    if (!identity) return { label: id, attributes: {}, isUnknown: true };
    const attributes = { ...identity.departed?.keys, ...valuesOf(type, identity) };
    return { label: labelOf(type, identity), attributes };
  };
}

/** The join keys, then whatever else flows either way, but for secrets and references. */
function traitsOf(
  type: IdentityType,
  { join, inbound, outbound, attributes }: Space,
): Map<string, Trait> {
  const traits = new Map<string, Trait>();
  const isPlain = ({ secret, reference }: Flow) => !secret && !reference;
  const incoming = [
    ...join.flatMap(({ pairs }) =>
      pairs.map(({ metaverse, connector }) => [metaverse, connector] as const),
    ),
    ...inbound.flows.filter(isPlain).map((flow) => [flow.to, flow] as const),
  ];
  for (const [name, formula] of incoming) {
    const title = type.attributes.get(name)?.spelling ?? name;
    if (traits.has(title)) continue;
    traits.set(title, {
      identity: (values) => values[name],
      object: (held) => formula.evaluate(held),
    });
  }
  for (const flow of outbound.flows.filter(isPlain)) {
    const title = attributes.get(flow.to) ?? flow.to;
    if (incoming.some(([, { inputs }]) => inputs.includes(flow.to)) || traits.has(title)) continue;
    traits.set(title, {
      identity: (values) => flow.evaluate(values),
      object: (held) => held[flow.to],
    });
  }
  return traits;
}

function rowOf(
  attribute: string,
  subject: readonly Value[],
  others: readonly (readonly Value[])[],
) {
  if ([subject, ...others].every((values) => values.length === 0)) return [];
  const shown = (values: readonly Value[]) => values.slice(0, MOST_VALUES).map(excerptOf);
  const candidates = others.map((values) => ({
    values: shown(values),
    differs: !sameValues(subject.map(fold), values.map(fold)),
  }));
  return { attribute, subject: shown(subject), candidates };
}
