import type { Space } from "../../config/topology.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { spaceId } from "../../model/ids.ts";
import type { InboxItem } from "../../model/inbox.ts";
import type { Ruling } from "../../model/manual-join.ts";
import { type Identity, type Link, type StagedObject, withLink } from "../../model/records.ts";
import { type Attributes, except } from "../../model/values.ts";
import { put, remove } from "../../store/records/json.ts";
import { putRuling } from "../../store/records/manual-joins.ts";
import { objectPartition } from "../../store/records/objects.ts";
import type { Item, Write } from "../../store/table.ts";
import { linkedIdentities } from "../../workflow/batch/links.ts";
import { type Erasure, FORGOTTEN } from "./journal.ts";
import type { Mentions } from "./mentions.ts";
import { less } from "./merges.ts";
import { isGone } from "./traces.ts";

/** What is to be done about one item of the state. */
export interface Treatment {
  readonly writes?: readonly Write[];
  /** What goes only with the identity itself. */
  readonly last?: readonly Write[];
  /** Why the person cannot be forgotten yet. */
  readonly obstacle?: string;
  readonly remains?: Remnant;
}

/** Something that a connected system still says of the person, so a run would bring it back. */
export interface Remnant {
  readonly space: string;
  readonly name: string;
  /** Those that name the person. Absent for an object that was their own. */
  readonly attributes?: readonly string[];
}

/** The parts of records that are written for people. A run acts on the others. */
const PROSE = [
  "summary",
  "about",
  "label",
  "unavailable",
  "sample",
  "cause",
  "before",
  "after",
  "error",
];

/** Event rules remember the values before the last change, which may be long ago. */
export function inIdentity(
  { topology, traces, mentions, referrers, merges }: Erasure,
  item: Item,
): Treatment {
  if (item.sort === traces.id) return {};
  const identity: Identity = JSON.parse(item.value);
  const isReferrer = referrers.has(identity.id) || item.value.includes(traces.id);
  const brought = merges.get(identity.id)?.values;
  const own = (values: Attributes) => less(mentions.withoutAll({ isReferrer }, values), brought);
  let after = identity;
  for (const space of topology.types.get(identity.type)?.spaces ?? []) {
    const link = identity.links[space.slot];
    if (link) after = withLink(after, space.slot, withoutMemories(mentions, space, link, own));
  }
  const text = JSON.stringify(after, (_, part) =>
    Array.isArray(part) ? except(part, [traces.id]) : part,
  );
  return text === item.value ? {} : { writes: [{ ...item, value: text }] };
}

function withoutMemories(
  mentions: Mentions,
  space: Space,
  link: Link,
  own: (values: Attributes) => Attributes,
): Link {
  const { inbound, outbound } = link;
  return {
    ...link,
    inbound: inbound && { ...inbound, old: mentions.withoutAll({ space }, inbound.old) },
    outbound: outbound && {
      ...outbound,
      old: own(outbound.old),
      seen: outbound.seen && own(outbound.seen),
    },
  };
}

export async function inObject(erasure: Erasure, item: Item): Promise<Treatment> {
  const { table, topology, traces, mentions, merges } = erasure;
  const space = topology.spaces.find(
    ({ id }) => item.partition === objectPartition(id, item.partition.slice(-1)),
  );
  if (!space) return {};
  const object: StagedObject = JSON.parse(item.value);
  const place = { space: space.id, name: nameOf(object) };
  if (traces.objects.some((one) => one.space === space.id && one.anchor === object.anchor)) {
    if (object.missing)
      return {
        obstacle: `the brake has yet to let ${space.connector} ${place.name} go (see the inbox)`,
      };
    return {
      remains: place,
      writes: object.identity === traces.id ? [put(item, { ...object, identity: undefined })] : [],
    };
  }
  const written = merges.get(object.identity ?? "")?.written[space.id];
  const naming = Object.entries(object.attributes)
    .filter(
      ([name, values]) =>
        mentions.without({ space }, name, values) !== values ||
        values.some((value) => written?.[name]?.includes(value)),
    )
    .map(([name]) => name);
  if (naming.length === 0) return {};

  // To take the name out later would put it in the journal again.
  const owner = (await linkedIdentities(table, space, [object])).get(object.anchor);
  const isOurs = space.outbound.flows.some(
    ({ to, reference, leaves }) =>
      reference &&
      naming.includes(to) &&
      (!leaves || object.placed?.[to]?.some((name) => mentions.isName(name))),
  );
  if (isOurs && owner && !owner.departed) {
    return {
      obstacle: `they have yet to be taken out of ${space.connector} ${place.name} (rejoin explain says why)`,
    };
  }
  return {
    remains: { ...place, attributes: naming.map((name) => space.attributes.get(name) ?? name) },
  };
}

/** `about` is the item itself, or the copy of it in a decision. */
export function inInbox(erasure: Erasure, item: Item, about: InboxItem): Treatment {
  const { traces } = erasure;
  const directive = about.kind === "error" ? about.directive : undefined;
  const subject = "retry" in about ? about.retry?.task.id : directive?.anchor;
  const isOfGone = isGone(traces, spaceId(about.connector, about.type), subject);
  if (subject === traces.id || directive?.identity === traces.id || isOfGone)
    return { writes: [remove(item)] };
  const value = JSON.stringify(redacted(erasure, JSON.parse(item.value)));
  return value === item.value ? {} : { writes: [{ ...item, value }] };
}

export function inRuling({ traces: { id } }: Erasure, item: Item): Treatment {
  if (!item.value.includes(id)) return {};
  const ruling: Ruling = JSON.parse(item.value);
  const unbound =
    ruling.identity === id ? { ...ruling, verdict: undefined, identity: undefined } : ruling;
  return { writes: [putRuling({ ...unbound, apart: except(ruling.apart, [id]) })] };
}

/** A record in which the person's id, and all prose that names them, is replaced. */
export function redacted(erasure: Erasure, record: unknown, isProse = false): unknown {
  if (typeof record === "string") {
    const names = isProse ? erasure.mentions.inRecord(record) : record === erasure.traces.id;
    return names ? FORGOTTEN : record;
  }
  if (Array.isArray(record)) return record.map((part) => redacted(erasure, part, isProse));
  if (typeof record !== "object" || record === null) return record;
  return Object.fromEntries(
    Object.entries(record).map(([key, part]) => [
      key,
      redacted(erasure, part, PROSE.includes(key)),
    ]),
  );
}
