import { Commits } from "./commits.ts";
import { type Database, openDatabase } from "./database.ts";

export interface SharedDatabase {
  readonly database: Database;
  release(): Promise<void>;
}

const opened = new Map<string, { readonly database: Database; readonly users: Set<symbol> }>();

/**
 * One handle for each file in this process, closed with its last user. Opening a second one would
 * drop the process's file locks, and could wait for ever on a write that waits for this thread.
 */
export function shareDatabase(realPath: string): SharedDatabase {
  const entry = opened.get(realPath) ?? { database: openDatabase(realPath), users: new Set() };
  const { database, users } = entry;
  const user = Symbol();
  opened.set(realPath, entry);
  users.add(user);

  return {
    database,
    async release() {
      await Commits.of(database).settled();
      if (users.delete(user) && users.size === 0) {
        opened.delete(realPath);
        await database.close();
      }
    },
  };
}
