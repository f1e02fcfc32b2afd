import type { LaterWrite } from "../../engine/undo/reversal-later.ts";
import { causeOf } from "../../model/reversal.ts";
import { journalOf } from "../../store/records/journal.ts";
import type { Table } from "../../store/table.ts";

/** The writes in one lane that came after a run's, in pages. Undos of that run are left out. */
export async function* writesAfter(
  table: Table,
  lane: string,
  undone: { run: string; since: number },
): AsyncGenerator<LaterWrite[]> {
  const ownCauses = new Set([causeOf(undone)]);
  /** Each later run, by the cause that an undo of it gives. */
  const laterRuns = new Map<string, string>();
  let hasBegun = false;
  for await (const { stamp, happenings } of journalOf(table, lane, { since: undone.since })) {
    const { run } = stamp;
    hasBegun ||= run === undone.run;
    if (!hasBegun || run === undone.run) continue;
    const page: LaterWrite[] = [];
    for (const write of happenings.filter((happening) => happening.kind === "write")) {
      if (ownCauses.has(write.by)) {
        ownCauses.add(causeOf(stamp));
        continue;
      }
      const takesBack = laterRuns.get(write.by);
      if (!takesBack) laterRuns.set(causeOf(stamp), run);
      page.push({ ...write, run, takesBack });
    }
    if (page.length > 0) yield page;
  }
}
