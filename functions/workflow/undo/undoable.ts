import type { Topology } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { entriesOf } from "../../store/records/journal.ts";
import { findRun } from "../../store/records/runs.ts";
import type { Table } from "../../store/table.ts";

/** The workers of one run may not agree on the time. */
export const CLOCK_SKEW_MS = 60_000;

/** Where in the journal a run begins. Throws unless the journal still has all of it. */
export async function startOf(table: Table, topology: Topology, run: string, now: number) {
  const at = (await findRun(table, run))?.startedAt ?? (await firstEntryOf(table, run));
  if (at === undefined) {
    throw new RejoinError(
      `There is no run ${run} in the history or the journal. rejoin runs lists the latest.`,
    );
  }
  if (at < now - topology.journalSeconds * 1000) {
    throw new RejoinError(
      `The run ${run} cannot be undone: it is older than the journal is kept, so what it overwrote is no longer known.`,
    );
  }
  return at - CLOCK_SKEW_MS;
}

/** The journal may reach further back than the history. */
async function firstEntryOf(table: Table, run: string): Promise<number | undefined> {
  for await (const [entry] of entriesOf(table, { run })) return entry?.at;
  return undefined;
}
