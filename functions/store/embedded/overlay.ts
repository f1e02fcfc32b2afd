import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chunkedTable } from "../chunked/table.ts";
import type { Home } from "../home.ts";
import { openDatabase } from "./database.ts";
import { layeredTable } from "./layered-table.ts";
import { tableQueue } from "./queue.ts";
import { lmdbTable } from "./table.ts";

/** A throwaway home that starts with the base's items and never changes or closes the base. */
export function openOverlayHome(base: Home | undefined): Home {
  const folder = mkdtempSync(join(tmpdir(), "rejoin-plan-"));
  const removeFolder = () => rmSync(folder, { recursive: true, force: true });
  const database = openDatabase(join(folder, "overlay.mdb"), { noSync: true });
  // Open files outlive their names, so even a kill leaves no personal data. Windows forbids this.
  if (process.platform !== "win32") removeFolder();

  // Each layer has its own chunks, so a run that goes on in the base cannot take any of the top's.
  const top = chunkedTable(lmdbTable(database));
  const table = base ? layeredTable(base.table, top) : top;
  return {
    table,
    queue: (connector) => tableQueue(table, connector),
    presence: base?.presence,
    isThrowaway: true,
    async close() {
      await database.close();
      removeFolder();
    },
  };
}
