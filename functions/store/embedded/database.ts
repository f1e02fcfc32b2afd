import { open, type RootDatabase, type RootDatabaseOptions } from "lmdb";

export type Database = RootDatabase<string, Buffer>;

/** Options that lmdb reads, though its types leave them out. */
interface NativeOptions {
  readonly permissionsMode: number;
  readonly txnStartThreshold: number;
  readonly maxFreeSpaceToLoad: number;
  readonly maxFreeSpaceToRetain: number;
}

const OPTIONS: RootDatabaseOptions & NativeOptions = {
  noSubdir: true,
  permissionsMode: 0o600,
  encoding: "string",
  keyEncoding: "binary",
  // A commit is on disk when it resolves. Syncing in the background measured no faster.
  overlappingSync: false,
  // lmdb's own batches have a promise that nobody can handle, so a full disk would crash us.
  eventTurnBatching: false,
  // Its thread starts only once a batch is complete, for the reason given in commits.ts.
  txnStartThreshold: Number.POSITIVE_INFINITY,
  // Scattered puts touch most pages of a partition, and fewer, larger pages cost less.
  pageSize: 16_384,
  // Every commit saves the free pages held in memory. Unbounded, that slows small ones twentyfold.
  maxFreeSpaceToLoad: 500,
  maxFreeSpaceToRetain: 1000,
};

/** Opens an lmdb file, and its lock file beside it, that only their owner can read. */
export function openDatabase(file: string, options?: RootDatabaseOptions): Database {
  return open(file, { ...OPTIONS, ...options });
}

export function filesOf(file: string): string[] {
  return [file, `${file}-lock`];
}
