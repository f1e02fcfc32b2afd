// When a write's answer overtakes that of the write before it, OpenLDAP's contextCSN stays at the
// earlier one until the next write, and the session log is played no further. A search by entryCSN
// finds an add or a modify beyond it. A delete leaves no trace but its entry's absence.
import { includes } from "./csn.ts";
import type { Deletion } from "./sync-search.ts";
import type { Witness } from "./witnesses.ts";

interface Poll {
  /** The context at the mark, and now. */
  readonly marked: readonly string[];
  readonly context: readonly string[];
  readonly living: readonly Required<Witness>[];
  readonly deleted: readonly Deletion[];
}

/**
 * The ids of the last writes, if they may hide a delete: the context ends in a delete, which may be
 * one of several at once, or it lags already. None, if it ends in a write that nothing shows.
 */
export function racedWrites({ marked, context, living, deleted }: Poll): string[] | undefined {
  const raced = living.filter(({ csn }) => !includes(context, csn)).map(({ id }) => id);
  for (const latest of context) {
    if (marked.includes(latest) || living.some(({ csn }) => csn === latest)) continue;
    const last = deleted.find(({ csn }) => csn === latest);
    if (!last) return [];
    raced.push(last.id);
  }
  return raced.length > 0 ? raced : undefined;
}
