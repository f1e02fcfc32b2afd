import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { chunkedTable } from "../chunked/table.ts";
import type { Home } from "../home.ts";
import { openPresence } from "./presence.ts";
import { tableQueue } from "./queue.ts";
import { type SharedDatabase, shareDatabase } from "./shared-database.ts";
import { lmdbTable } from "./table.ts";

const STATE_FILE = "state.mdb";

export function hasEmbeddedState(folder: string): boolean {
  return existsSync(join(folder, STATE_FILE));
}

/** The state in a folder on this machine, which is made if it is missing. */
export function openEmbeddedHome(folder: string): Home {
  const { database, release } = openState(folder);
  const backEnd = lmdbTable(database);
  const presence = openPresence(folder);
  return {
    table: chunkedTable(backEnd),
    backEnd,
    // A message fits in an item, and a poll sends it without the lease.
    queue: (connector) => tableQueue(backEnd, connector),
    presence,
    snapshot() {
      database.resetReadTxn();
      const transaction = database.useReadTransaction();
      const table = chunkedTable(lmdbTable(database, transaction));
      return { table, release: () => transaction.done() };
    },
    async close() {
      await release();
      await presence.close();
    },
  };
}

function openState(folder: string): SharedDatabase {
  try {
    if (!hasEmbeddedState(folder)) prepareFolder(folder);
    return shareDatabase(join(realpathSync(folder), STATE_FILE));
  } catch (cause) {
    throw new RejoinError(
      `Cannot open the state in ${folder}: ${messageOf(cause)}. Check that its disk has room, or name a folder of your own with --state.`,
      { cause },
    );
  }
}

/** The state holds personal data, so it is kept from other users and from version control. */
function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  // A folder that already holds other things, such as a checkout, is not ours to hide.
  if (readdirSync(folder).length > 0) return;
  chmodSync(folder, 0o700);
  writeFileSync(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
}
