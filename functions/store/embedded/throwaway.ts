import { chunkedTable } from "../chunked/table.ts";
import type { Home } from "../home.ts";
import type { Table } from "../table.ts";
import { layeredTable } from "./layered-table.ts";
import { memoryTable } from "./memory-table.ts";
import { tableQueue } from "./queue.ts";

/** A home that starts with the base's items, writes to `layer`, and never changes or closes the base. */
export function throwawayHome(base: Home | undefined, layer: Table, close: Home["close"]): Home {
  // Each layer has its own chunks, so a run that goes on in the base cannot take any of the top's.
  const top = chunkedTable(layer);
  const table = base ? layeredTable(base.table, top) : top;
  return {
    table,
    queue: (connector) => tableQueue(table, connector),
    presence: base?.presence,
    isThrowaway: true,
    close,
  };
}

/** For a Lambda, which has no lmdb. Its memory grows with what is written. */
export function openMemoryOverlay(base: Home): Home {
  return throwawayHome(base, memoryTable(), async () => {});
}
