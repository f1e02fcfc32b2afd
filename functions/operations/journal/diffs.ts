import type { Topology } from "../../config/topology.ts";
import { connectorOf } from "../../model/ids.ts";
import type { JournalEntry } from "../../model/journal.ts";
import type { Table } from "../../store/table.ts";
import type { AttributeDiff, Diff } from "../shapes/diff.ts";
import { textsOf } from "../texts.ts";
import { type ShownChange, type ShownEntry, showEntries } from "./entries.ts";
import { headOf } from "./headline.ts";

export async function diffsOf(
  table: Table,
  topology: Topology,
  entries: readonly JournalEntry[],
): Promise<Diff[]> {
  return (await showEntries(table, topology, entries, true)).map(diffOf);
}

export function diffOf(entry: ShownEntry): Diff {
  const { kind, at, run, space, anchor, identity: id, label, changes = {} } = entry;
  const write = entry.kind === "write" ? entry : undefined;
  return {
    kind,
    type: write?.type,
    summary: headOf(entry),
    connector: space && connectorOf(space),
    identity: id && label ? { id, label } : undefined,
    object: space && anchor && write?.type !== "delete" ? { space, anchor } : undefined,
    attributes: Object.entries(changes).map(([name, change]) =>
      attributeDiff(name, change, write?.ruled?.includes(name)),
    ),
    at,
    run,
  };
}

function attributeDiff(attribute: string, change: ShownChange, isRuled = false): AttributeDiff {
  const { before, after, more, identities, partial, origin, redacted } = change;
  const source = origin?.after ?? origin?.before;
  const notes = [
    source && `from ${source}`,
    isRuled && "by an event rule",
    partial && "only the values that differ",
    redacted && "without someone who was forgotten",
  ];
  return {
    attribute,
    before: textsOf({ values: before, more: more?.before, identities: identities?.before }),
    after: textsOf({ values: after, more: more?.after, identities: identities?.after }),
    note: notes.filter(Boolean).join("; ") || undefined,
  };
}
