import { connectorOf } from "../../model/ids.ts";
import { getHealth } from "../../store/records/connectors.ts";
import { entriesOf } from "../../store/records/journal.ts";
import type { Table } from "../../store/table.ts";

/** Whether the journal has a write to each of these objects since their connector's last poll. */
export async function areOwnWrites(table: Table, connector: string, anchors: readonly string[]) {
  const since = (await getHealth(table, [connector])).get(connector)?.polledAt;
  if (since === undefined || anchors.length === 0) return false;
  const unexplained = new Set(anchors);
  for await (const entries of entriesOf(table, { since })) {
    for (const { kind, space = "", anchor = "" } of entries) {
      if (kind === "write" && connectorOf(space) === connector) unexplained.delete(anchor);
    }
    if (unexplained.size === 0) return true;
  }
  return false;
}
