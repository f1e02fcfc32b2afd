import type { Key, Table } from "../table.ts";
import { getById, put, scanItems } from "./json.ts";

/** How the last polls of a connector went. */
export interface Health {
  /** The last that succeeded. */
  readonly polledAt?: number;
  /** Why the latest failed, if it did. */
  readonly error?: string;
  /** The latest scheduled poll failed. A run can fail where such a poll does not. */
  readonly unreachable?: boolean;
  /** It failed because the system rejects our credentials. */
  readonly rejected?: boolean;
  /** A scheduled poll is under way, and will have ended by then. */
  readonly busyUntil?: number;
}

export function getHealth(table: Table, connectors: readonly string[]) {
  return getById<Health>(table, connectors, healthKey);
}

export function putHealth(table: Table, connector: string, health: Health): Promise<void> {
  return table.write([put(healthKey(connector), health)]);
}

export async function noteRejection(
  table: Table,
  { connector, message }: { readonly connector: string; readonly message: string },
): Promise<void> {
  const before = (await getHealth(table, [connector])).get(connector);
  await putHealth(table, connector, { ...before, error: message, rejected: true });
}

export function setPaused(table: Table, connector: string, paused: boolean): Promise<void> {
  return table.write([{ partition: "paused", sort: connector, value: paused ? "" : undefined }]);
}

export async function pausedConnectors(table: Table): Promise<string[]> {
  const paused = [];
  for await (const items of scanItems(table, { partition: "paused" })) {
    paused.push(...items.map((item) => item.sort));
  }
  return paused;
}

function healthKey(connector: string): Key {
  return { partition: "health", sort: connector };
}
