import type { Topology } from "../../config/topology.ts";
import type { Happening, JournalEntry, ValueChange } from "../../model/journal.ts";
import type { Table } from "../../store/table.ts";
import {
  type Excerpt,
  excerptOf,
  firstOf,
  type Labels,
  labelsOf,
  withoutSecrets,
} from "../excerpts.ts";
import type { ShownValue } from "../shown-values.ts";

export interface ShownChange extends Pick<ValueChange, "partial" | "redacted"> {
  readonly before: ShownValue[];
  readonly after: ShownValue[];
  /** How many values a brief entry leaves out. */
  readonly more?: { readonly before?: number; readonly after?: number };
  /** Whom the references of a brief entry name. */
  readonly identities?: Record<"before" | "after", Excerpt["identities"]>;
  /** Where an identity's values came from. */
  readonly origin?: { readonly before?: string; readonly after?: string };
}

type Facts<Kind> = Kind extends unknown ? Omit<Kind, "changes" | "origins" | "decidedAt"> : never;

/** Attributes are spelled as in the topology file. */
export type ShownEntry = Facts<Happening> & {
  readonly at: string;
  readonly decidedAt?: string;
  /** Absent for what a person did with no run. */
  readonly run?: string;
  /** Of the identity, as it is now. */
  readonly label?: string;
  readonly changes?: Record<string, ShownChange>;
};

/** A `brief` entry has only the start of each list, and labels in place of the ids of references. */
export async function showEntries(
  table: Table,
  topology: Topology,
  entries: readonly JournalEntry[],
  brief: boolean,
): Promise<ShownEntry[]> {
  const subjects = entries.flatMap(({ identity }) => identity ?? []);
  const referents = brief ? entries.flatMap((entry) => referentsIn(topology, entry)) : [];
  const labels = await labelsOf(table, topology, [...subjects, ...referents]);
  return entries.map((entry) => ({
    ...factsOf(topology, entry),
    at: new Date(entry.at).toISOString(),
    decidedAt: decisionTime(entry),
    run: entry.run || undefined,
    label: labels.get(entry.identity ?? ""),
    changes: changesIn(topology, entry, brief ? labels : undefined),
  }));
}

function decisionTime(entry: JournalEntry): string | undefined {
  const time = entry.kind === "decision" ? entry.decidedAt : undefined;
  return time === undefined ? undefined : new Date(time).toISOString();
}

function factsOf(topology: Topology, entry: JournalEntry): Facts<Happening> {
  if (entry.kind === "values") {
    const { changes, origins, ...facts } = entry;
    return facts;
  }
  if (entry.kind !== "write") return entry;
  return { ...entry, ruled: entry.ruled?.map((name) => spellingOf(topology, entry, name)) };
}

function changesIn(topology: Topology, entry: JournalEntry, labels: Labels | undefined) {
  if (!("changes" in entry)) return undefined;
  const changes = Object.entries(entry.changes).map(([name, change]): [string, ShownChange] => {
    const origin = entry.kind === "values" ? entry.origins[name] : undefined;
    const values = labels
      ? excerpts(change, labels)
      : { before: withoutSecrets(change.before), after: withoutSecrets(change.after) };
    return [spellingOf(topology, entry, name), { ...change, ...values, origin }];
  });
  return Object.fromEntries(changes);
}

function excerpts(change: ValueChange, labels: Labels): ShownChange {
  const [before, after] = [excerptOf(change.before, labels), excerptOf(change.after, labels)];
  const more = before.more || after.more ? { before: before.more, after: after.more } : undefined;
  const identities = { before: before.identities, after: after.identities };
  return { before: before.values, after: after.values, more, identities };
}

function referentsIn(topology: Topology, entry: JournalEntry): string[] {
  return Object.entries(entry.kind === "values" ? entry.changes : {}).flatMap(
    ([name, { before, after }]) =>
      metaverseAttributes(topology, name).some(({ refersTo }) => refersTo.length > 0)
        ? [...firstOf(before), ...firstOf(after)]
        : [],
  );
}

function spellingOf(topology: Topology, { kind, space }: JournalEntry, name: string): string {
  if (kind === "values") return metaverseAttributes(topology, name)[0]?.spelling ?? name;
  return topology.spaces.find(({ id }) => id === space)?.attributes.get(name) ?? name;
}

/** An entry does not say of which type its identity is. */
function metaverseAttributes({ types }: Topology, name: string) {
  return [...types.values()].flatMap(({ attributes }) => attributes.get(name) ?? []);
}
