import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Home } from "../home.ts";
import { openDatabase } from "./database.ts";
import { lmdbTable } from "./table.ts";
import { throwawayHome } from "./throwaway.ts";

/** A throwaway home whose changes lie in a temporary file. */
export function openOverlayHome(base: Home | undefined): Home {
  const folder = mkdtempSync(join(tmpdir(), "rejoin-plan-"));
  const removeFolder = () => rmSync(folder, { recursive: true, force: true });
  const database = openDatabase(join(folder, "overlay.mdb"), { noSync: true });
  // Open files outlive their names, so even a kill leaves no personal data. Windows forbids this.
  if (process.platform !== "win32") removeFolder();

  return throwawayHome(base, lmdbTable(database), async () => {
    await database.close();
    removeFolder();
  });
}
