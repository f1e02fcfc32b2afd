import { connectorOf } from "../../model/ids.ts";
import type { JournalEntry } from "../../model/journal.ts";
import { entriesOf } from "../../store/records/journal.ts";
import type { SpaceContext } from "../batch/batch.ts";

/** By name, the identity that had it; or null, where it was given to someone only later. */
export type Holders = Map<string, string | null>;

/**
 * Who had these names `before` a run and `after` it, as far as they have changed hands since. A
 * newcomer must not get the groups of whoever had their name. `renamed` are those to whom the run gave one.
 */
export async function holdersAround(
  { table, space }: SpaceContext,
  { run, since }: { run: string; since: number },
  keys: ReadonlySet<string>,
  keyOf: (name: string) => string,
): Promise<{ before: Holders; after: Holders; renamed: Holders }> {
  const [before, after]: [Holders, Holders] = [new Map(), new Map()];
  const renamed: Holders = new Map();
  let hasBegun = false;
  for await (const entries of entriesOf(table, { since })) {
    for (const entry of entries) {
      if (entry.kind !== "write" || connectorOf(entry.space ?? "") !== space.connector) continue;
      hasBegun ||= entry.run === run;
      const given = entry.run === run && entry.newDn && keyOf(entry.newDn);
      if (given && keys.has(given)) renamed.set(given, entry.identity ?? null);
      for (const [name, holder] of hasBegun ? handoversIn(entry) : []) {
        const key = keyOf(name);
        if (!keys.has(key)) continue;
        if (!before.has(key)) before.set(key, holder);
        if (!after.has(key) && entry.run !== run) after.set(key, holder);
      }
    }
  }
  return { before, after, renamed };
}

/** Each name that a write gives up or takes, with who had it until then. */
function handoversIn(write: JournalEntry & { kind: "write" }): [string, string | null][] {
  const { type, identity = null, anchor = "", dn = anchor, newDn } = write;
  if (type === "modify") return [];
  if (type === "add") return [[dn, null]];
  return newDn === undefined
    ? [[dn, identity]]
    : [
        [dn, identity],
        [newDn, null],
      ];
}
