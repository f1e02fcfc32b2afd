import { existsSync } from "node:fs";
import { RejoinError } from "../../model/errors.ts";
import { isEmbeddedQueueItem } from "../../store/embedded/queue.ts";
import { pausedConnectors, setPaused } from "../../store/records/connectors.ts";
import { enterNow } from "../../store/records/journal.ts";
import { remove } from "../../store/records/json.ts";
import { LEASE_KEY } from "../../store/records/lease.ts";
import {
  FORMAT,
  getManifest,
  MANIFEST_KEY,
  markAsRestoring,
} from "../../store/records/manifest.ts";
import { forgettingCheckpoint } from "../../store/records/reads.ts";
import type { Item, Key } from "../../store/table.ts";
import type { Site } from "../site.ts";
import { withLease } from "../with-lease.ts";
import { type Header, readBackupFile, writeBackupFile } from "./backup-file.ts";

export type Summary = Pick<Header, "name" | "createdAt" | "format"> & { readonly items: number };

/** Writes the whole state to a new file. It holds the lease, so no run changes the state meanwhile. */
export async function backup({ topology, home }: Site, file: string): Promise<Summary> {
  if (existsSync(file)) throw new RejoinError(`${file} exists already. Choose another name.`);
  if ((await getManifest(home.table)).spaces.length === 0) {
    throw new RejoinError("There is no state to back up. Check --state, --config or --stack.");
  }
  return withLease(home, "backup", 0, async (epoch, renew) => {
    async function* pages() {
      for await (const items of home.table.everything()) {
        await renew();
        yield items.filter((item) => !isSame(item, LEASE_KEY) && !isEmbeddedQueueItem(item));
      }
    }
    const about = { format: FORMAT, name: topology.name, createdAt: new Date().toISOString() };
    const items = await writeBackupFile(file, { rejoin: "backup", ...about, epoch }, pages());
    return { ...about, items };
  });
}

/** Makes a backup the state. Nothing is touched until all of the file has been checked. */
export async function restore(
  { topology, home }: Site,
  file: string,
  by: string,
  replace = false,
): Promise<Summary> {
  const { table } = home;
  const { name, createdAt, format, items, epoch } = await readBackupFile(file, async () => {});
  if (name !== topology.name) {
    throw new RejoinError(
      `The backup is of "${name}", and this topology is named "${topology.name}".`,
    );
  }
  // The backup's records bear the epochs of its runs, and the next run must come after them all.
  await withLease(home, "restore", epoch, async (_, renew) => {
    if (!replace && (await getManifest(table)).spaces.length > 0) {
      throw new RejoinError("There is state here already. Add --replace to discard it.");
    }
    const paused = await pausedConnectors(table);
    await markAsRestoring(table);
    // As they are stored, so that a record that has lost a chunk cannot stand in the way.
    const { backEnd = table } = home;
    for await (const old of backEnd.everything()) {
      await renew();
      await backEnd.write(
        old.filter((item) => !isSame(item, LEASE_KEY) && !isSame(item, MANIFEST_KEY)).map(remove),
      );
    }
    const manifest: Item[] = [];
    await readBackupFile(file, async (page) => {
      await renew();
      manifest.push(...page.filter((item) => isSame(item, MANIFEST_KEY)));
      // The systems have moved on since the backup, so each is read in full again.
      await table.write(
        page.filter((item) => !isSame(item, MANIFEST_KEY)).map(forgettingCheckpoint),
      );
    });
    // Whoever paused a connector before restoring means to look before anything runs.
    for (const connector of paused) await setPaused(table, connector, true);
    const about = `the backup of ${createdAt}`;
    await enterNow(table, { kind: "decision", by, action: "restore", about });
    await table.write(manifest);
    await table.flush();
  });
  return { name, createdAt, format, items };
}

function isSame(one: Key, other: Key): boolean {
  return one.partition === other.partition && one.sort === other.sort;
}
