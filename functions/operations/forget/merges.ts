import type { IdentityType, Space } from "../../config/topology.ts";
import { attributeNamed, valuesOf } from "../../engine/values/precedence.ts";
import type { Happening, JournalEntry } from "../../model/journal.ts";
import { isProjection } from "../../model/manual-join.ts";
import { type Attributes, except, union, type Value } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { historyOf } from "../../store/records/journal.ts";
import type { Table } from "../../store/table.ts";
import type { Traces } from "./traces.ts";

// While an object of the person's was linked to someone else, their values passed for that one's.
// No name gives those away, so they are known by where they came from.

/** What a wrong merge brought to another identity, and what is not that one's own as well. */
export interface Merge {
  readonly values: Attributes;
  /** What was made of the values in accounts, by space. */
  readonly written: Readonly<Record<string, Attributes>>;
}

type Lists = Record<string, readonly Value[]>;
type ValuesEntry = JournalEntry & { readonly kind: "values" };

/** Whether this ends another's link to an object that was the person's afterwards. */
export function endsMerge({ id, objects }: Traces, one: Happening, at: number): boolean {
  return (
    one.kind === "unlinked" &&
    one.identity !== id &&
    objects.some((it) => it.space === one.space && it.anchor === one.anchor && at <= it.until)
  );
}

/** By the id of the other identity. */
export async function mergesInto(
  table: Table,
  type: IdentityType,
  traces: Traces,
  hosts: Iterable<string>,
): Promise<Map<string, Merge>> {
  const merges = new Map<string, Merge>();
  for (const [id, host] of await getIdentities(table, hosts)) {
    const history = await historyOf(table, id);
    const values = broughtValues(type, traces, history, valuesOf(type, host));
    const written = type.spaces.map((space) => [space.id, writtenValues(space, history, values)]);
    merges.set(id, { values, written: Object.fromEntries(written) });
  }
  return merges;
}

function broughtValues(type: IdentityType, traces: Traces, history: JournalEntry[], now: Lists) {
  const spans = history.flatMap((entry, end) =>
    endsMerge(traces, entry, entry.at) ? spanUpTo(type, history, entry, end) : [],
  );
  const [brought, own]: [Lists, Lists] = [{}, { ...now }];
  for (const entry of history.filter(isOfValues)) {
    const span = spans.filter(({ entries }) => entries.includes(entry));
    for (const [name, change] of Object.entries(entry.changes)) {
      const isMerged = attributeNamed(type, name)?.authority === "merge";
      for (const side of ["before", "after"] as const) {
        const isOfObject = span.some(({ slot, arrival, parting }) => {
          const [coming, going] = side === "after" ? [arrival, parting] : [parting, arrival];
          if (entry === going) return false;
          return entry.origins[name]?.[side] === slot || (isMerged && entry === coming);
        });
        // A merged list has everyone's values, so only what came or went tells anything.
        const moved = except(change[side], change[side === "after" ? "before" : "after"]);
        if (isOfObject) add(brought, name, isMerged ? moved : change[side]);
        else if (!isMerged) add(own, name, change[side]);
      }
    }
  }
  return less(brought, own);
}

/** The changes of values while a link lasted. The journal may no longer have its start. */
function spanUpTo(type: IdentityType, history: JournalEntry[], last: JournalEntry, end: number) {
  const along = history.slice(end).filter(({ at }) => at === last.at);
  // They were made from that object and left with it, so its anchor has been given out again.
  if ("by" in last && isProjection(last.by) && along.some(({ kind }) => kind === "departed"))
    return [];
  const earlier = history.slice(0, end);
  const start = earlier.findLastIndex(
    ({ kind, space }) => kind === "linked" && space === last.space,
  );
  const during = earlier.slice(start + 1).filter(isOfValues);
  const arrival = during[0]?.at === earlier[start]?.at ? during[0] : undefined;
  const parting = along.find(isOfValues);
  const slot = type.spaces.find(({ id }) => id === last.space)?.slot;
  return { slot, arrival, parting, entries: [...during, parting] };
}

/** What was written from an attribute while it had one of the values, in whatever form. */
function writtenValues(space: Space, history: readonly JournalEntry[], brought: Attributes) {
  const changes = history.filter(isOfValues).map((entry) => entry.changes);
  const standing: Lists = {};
  for (const name in brought) standing[name] = changes.find((it) => it[name])?.[name]?.before ?? [];
  const [carried, own]: [Lists, Lists] = [{}, {}];
  for (const entry of history) {
    if (entry.kind === "values")
      for (const [name, { after }] of Object.entries(entry.changes)) standing[name] = after;
    if (entry.kind !== "write" || entry.space !== space.id) continue;
    for (const [name, { before, after }] of Object.entries(entry.changes)) {
      const inputs = space.outbound.flows.find(({ to }) => to === name)?.sources ?? [name];
      const theirs = inputs.flatMap((input) => brought[input] ?? []);
      const stood = inputs.flatMap((input) => standing[input] ?? []);
      const isCarrying = stood.some((value) => theirs.includes(value));
      add(isCarrying ? carried : own, name, except(after, stood));
      add(
        carried,
        name,
        [...before, ...after].filter((value) => theirs.includes(value)),
      );
    }
  }
  return less(carried, own);
}

function isOfValues(entry: JournalEntry): entry is ValuesEntry {
  return entry.kind === "values";
}

function add(lists: Lists, name: string, values: readonly Value[]): void {
  lists[name] = union(lists[name], values);
}

export function less(lists: Attributes, others: Attributes = {}): Attributes {
  return Object.fromEntries(
    Object.entries(lists).map(([name, values]) => [name, except(values, others[name])]),
  );
}
