import type { Space } from "../../config/topology.ts";
import type { JournalEntry } from "../../model/journal.ts";
import { UNLINKING } from "../../model/manual-join.ts";
import type { Identity } from "../../model/records.ts";

export type WriteEntry = JournalEntry & { readonly kind: "write" };

/** An identity's history, cut where its present link in one space began. */
export interface Tenure {
  readonly earlier: readonly JournalEntry[];
  readonly start: JournalEntry;
  /** What the link changed in the identity at that very moment. */
  readonly arrival?: JournalEntry & { readonly kind: "values" };
  /** All after the start. */
  readonly since: readonly JournalEntry[];
}

const ALONG_WITH_A_LINK = ["linked", "unlinked", "returned", "owner"];

/** Gives nothing if the journal no longer reaches back that far. */
export function tenureIn(space: Space, history: readonly JournalEntry[]): Tenure | undefined {
  const writes = writesTo(space, history);
  // Where the anchor follows from the DN, a rename of ours reads as a new link.
  const isRename = ({ run, dn }: JournalEntry) =>
    writes.some((write) => write.type === "rename" && write.run === run && write.newDn === dn);
  const index = history.findLastIndex(
    (entry) =>
      entry.space === space.id &&
      (entry.kind === "write" ? entry.type === "add" : entry.kind === "linked" && !isRename(entry)),
  );
  const start = history[index];
  if (!start) return undefined;
  const since = history.slice(index + 1);
  const next = since.find(({ kind }) => !ALONG_WITH_A_LINK.includes(kind));
  const arrival = next?.kind === "values" && next.at === start.at ? next : undefined;
  return { earlier: history.slice(0, index), start, arrival, since };
}

/** Those of these entries that wrote an identity's values to the account that it now has in a space. */
export function writesToAccount(
  space: Space,
  identity: Identity,
  entries: readonly JournalEntry[],
) {
  const since = tenureIn(space, entries)?.since ?? entries;
  const renamed = since.filter(({ kind, space: id }) => kind === "unlinked" && id === space.id);
  const anchors = [identity.links[space.slot], ...renamed].map((link) => link?.anchor);
  return writesTo(space, since).filter(
    ({ anchor, by }) => anchors.includes(anchor) && by !== UNLINKING,
  );
}

function writesTo(space: Space, entries: readonly JournalEntry[]): WriteEntry[] {
  return entries.flatMap((entry) =>
    entry.kind === "write" && entry.space === space.id ? entry : [],
  );
}

/** The end of the link that this one succeeded, as by a rehire or a takeover. */
export function predecessorOf({ earlier, start }: Tenure): JournalEntry | undefined {
  return earlier.findLast(({ kind, space }) => kind === "unlinked" && space === start.space);
}
