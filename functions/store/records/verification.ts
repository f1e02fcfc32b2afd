import type { Table } from "../table.ts";
import { getOne, put } from "./json.ts";

const KEY = { partition: "state", sort: "verification" };
const IN_SYNC = { partition: "state", sort: "in-sync" };

/** How the last verification of everything ended. */
export interface LastVerification {
  readonly at: number;
  readonly status: "in sync" | "drift" | "failed";
  readonly drifted: number;
}

export function getLastVerification(table: Table) {
  return getOne<LastVerification>(table, KEY);
}

export function putLastVerification(table: Table, last: LastVerification): Promise<void> {
  return table.write([put(KEY, last)]);
}

/** When a verification of everything last found no drift. */
export function getInSyncAt(table: Table) {
  return getOne<string>(table, IN_SYNC);
}

export function putInSyncAt(table: Table, time: string): Promise<void> {
  return table.write([put(IN_SYNC, time)]);
}
