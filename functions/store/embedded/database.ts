import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { open, type RootDatabase, type RootDatabaseOptions } from "lmdb";
import { keyEncoder } from "./keys.ts";

export type Database = RootDatabase<string, string>;

/** Options that lmdb reads, though its types leave them out. */
interface NativeOptions {
  readonly permissionsMode: number;
  readonly txnStartThreshold: number;
  readonly maxFreeSpaceToLoad: number;
  readonly maxFreeSpaceToRetain: number;
}

const PAGE_BYTES = 8192;
/** The size of a database with nothing in it. */
export const EMPTY_BYTES = 2 * PAGE_BYTES;

const OPTIONS: RootDatabaseOptions & NativeOptions = {
  noSubdir: true,
  permissionsMode: 0o600,
  encoding: "string",
  keyEncoder,
  // A commit is on disk when it resolves. Syncing in the background measured no faster.
  overlappingSync: false,
  // lmdb's own batches have a promise that nobody can handle, so a full disk would crash us.
  eventTurnBatching: false,
  // Its thread starts only once a batch is complete, for the reason given in commits.ts.
  txnStartThreshold: Number.POSITIVE_INFINITY,
  // In a large state each scattered put copies and writes a whole page.
  pageSize: PAGE_BYTES,
  // Every commit saves the free pages held in memory. Unbounded, that slows small ones twentyfold.
  maxFreeSpaceToLoad: 500,
  maxFreeSpaceToRetain: 1000,
};

/** Well above what a new database and its lock file take. */
const ROOM_TO_BEGIN = 128 * 1024;

/** Opens an lmdb file, and its lock file beside it, that only their owner can read. */
export function openDatabase(file: string, options?: RootDatabaseOptions): Database {
  if (!filesOf(file).every(existsSync)) requireRoomFor(file);
  return open(file, { ...OPTIONS, ...options });
}

export function filesOf(file: string): string[] {
  return [file, `${file}-lock`];
}

/**
 * On a full disk lmdb dies of SIGBUS in its new lock file, or leaves a database that never opens
 * again. Only a write shows the room that quotas and limits leave.
 */
function requireRoomFor(file: string): void {
  const trial = join(dirname(file), `.room-${randomUUID()}`);
  const descriptor = openSync(trial, "wx", 0o600);
  try {
    rmSync(trial);
    writeFileSync(descriptor, Buffer.alloc(ROOM_TO_BEGIN));
  } finally {
    closeSync(descriptor);
  }
}
