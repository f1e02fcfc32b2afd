import type { IdentityType, Space, Topology } from "../../config/topology.ts";
import { nameKey } from "../../engine/joining/terms.ts";
import type { JournalEntry } from "../../model/journal.ts";
import type { Identity } from "../../model/records.ts";
import { type Attributes, NO_VALUES, type Value } from "../../model/values.ts";
import { historyOf } from "../../store/records/journal.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { linkedIdentities } from "../../workflow/batch/links.ts";
import { objectsNamed } from "../../workflow/batch/names.ts";

/** All that is still known of a departed person, and so all that a mention can be known by. */
export interface Traces {
  readonly id: string;
  /** The objects that were theirs, and are nobody else's now. */
  readonly objects: readonly FormerObject[];
  readonly dns: readonly string[];
  /** The values that single them out: logins, addresses and keys. */
  readonly keys: readonly Value[];
  /** What their label calls them. */
  readonly name?: string;
  /** Every value that they or their accounts have had. */
  readonly values: readonly (readonly [attribute: string, value: Value])[];
}

interface FormerObject {
  readonly space: string;
  readonly anchor: string;
  /** A connected system still has it. */
  readonly isStaged: boolean;
  /** When it was last theirs. */
  readonly until: number;
}

const NAME_IN_A_LABEL = /^(.+?) \(.*\)$/s;

export async function tracesOf(
  table: Table,
  topology: Topology,
  identity: Identity,
): Promise<Traces> {
  const { id, departed, unique = {} } = identity;
  const type = typeNamed(topology, identity.type);
  const history = await historyOf(table, id);
  const claims = Object.values(unique).flatMap((values) => Object.entries(values));
  const values = [...claims, ...pairsIn(departed?.keys ?? {}), ...history.flatMap(valuesIn)];
  const name = NAME_IN_A_LABEL.exec(departed?.label ?? "")?.[1];
  const singling = singlingOut(type);
  const objects = [];
  const dns = [];
  for (const space of type.spaces) {
    const entries = history.filter((entry) => entry.space === space.id);
    objects.push(...(await formerObjects(table, space, entries)));
    dns.push(...(await formerDns(table, space, entries)));
  }
  const keys = values.filter(([attribute]) => singling.has(attribute)).map(([, value]) => value);
  return { id, objects, dns, keys: [...new Set(keys)], name, values };
}

/** Whether this was an object of theirs, of which we have no copy any more. */
export function isGone({ objects }: Traces, space?: string, anchor?: string): boolean {
  return objects.some((one) => !one.isStaged && one.space === space && one.anchor === anchor);
}

function singlingOut({ spaces, keys }: IdentityType): Set<string> {
  const names = spaces.flatMap(({ join, outbound }) => [
    ...join.flatMap(({ pairs }) => (pairs.length === 1 ? pairs.map((pair) => pair.metaverse) : [])),
    ...outbound.flows.filter(({ unique }) => unique).map(({ to }) => to),
  ]);
  return new Set(["mail", ...keys, ...names]);
}

async function formerObjects(table: Table, space: Space, entries: readonly JournalEntry[]) {
  const anchors = new Set(entries.flatMap(({ anchor }) => anchor ?? []));
  const staged = await getObjects(table, space.id, anchors);
  const taken = await linkedIdentities(table, space, staged.values());
  return [...anchors]
    .filter((anchor) => !taken.has(anchor))
    .map(
      (anchor): FormerObject => ({
        space: space.id,
        anchor,
        isStaged: staged.has(anchor),
        until: entries.findLast((entry) => entry.anchor === anchor)?.at ?? 0,
      }),
    );
}

async function formerDns(table: Table, space: Space, entries: readonly JournalEntry[]) {
  const names = entries.flatMap((entry) => [
    entry.dn,
    entry.kind === "write" ? entry.newDn : undefined,
  ]);
  const dns = [...new Set(names)].filter((dn) => dn !== undefined);
  const named = await objectsNamed(table, space, dns);
  const taken = await linkedIdentities(table, space, named.values());
  return dns.filter((dn) => !taken.has(named.get(nameKey(space, dn))?.anchor ?? ""));
}

function valuesIn(entry: JournalEntry) {
  return Object.entries("changes" in entry ? entry.changes : {}).flatMap(
    ([name, { before, after }]) => pairsIn({ [name]: before.concat(after) }),
  );
}

function pairsIn(attributes: Attributes) {
  return Object.entries(attributes).flatMap(([name, values = NO_VALUES]) =>
    values.map((value) => [name, value] as const),
  );
}
