import type { RunRecord } from "../../model/run.ts";
import type { Key, Table } from "../table.ts";
import { getOne, put, remove, scanItems } from "./json.ts";

const PARTITION = "runs";
const RUNS_KEPT = 1000;
const RUNS_AT_ONCE = 100;
const LAST_EPOCH = 9_999_999_999;

/** Stores a run's record, and drops the one that it pushes out of the history. */
export function putRun(table: Table, record: RunRecord): Promise<void> {
  const expired = record.epoch > RUNS_KEPT ? [remove(keyOf(record.epoch - RUNS_KEPT))] : [];
  return table.write([put(keyOf(record.epoch), record), ...expired]);
}

export function getRun(table: Table, epoch: number): Promise<RunRecord | undefined> {
  return getOne<RunRecord>(table, keyOf(epoch));
}

export async function findRun(table: Table, id: string): Promise<RunRecord | undefined> {
  for await (const items of scanItems(table, { partition: PARTITION }, RUNS_AT_ONCE)) {
    const found = items
      .map((item): RunRecord => JSON.parse(item.value))
      .find((run) => run.id === id);
    if (found) return found;
  }
  return undefined;
}

/** Newest first, and with `before` from the one before that epoch. */
export async function latestRuns(table: Table, limit: number, before?: number) {
  const after = before === undefined ? undefined : keyOf(before).sort;
  const [items = []] = await table.query([{ partition: PARTITION, after, limit }]);
  return items.map((item): RunRecord => JSON.parse(item.value));
}

function keyOf(epoch: number): Key {
  return { partition: PARTITION, sort: String(LAST_EPOCH - epoch) };
}
