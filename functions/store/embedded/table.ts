import { asBinary, type RootDatabase, type Transaction } from "lmdb";
import {
  checkLimits,
  compareUtf8,
  type Item,
  idOf,
  type Query,
  type Table,
  type Write,
} from "../table.ts";
import { Commits, WRITES_PER_COMMIT } from "./commits.ts";
import type { Database } from "./database.ts";
import { PAST } from "./keys.ts";

const ITEMS_PER_PAGE = 1000;
/** Most items are index entries with no value, and lmdb would make a buffer for each. */
const NO_BYTES = asBinary(Buffer.alloc(0));
const NO_WRITES: readonly Write[] = [];

/**
 * A Table in one lmdb database. Given a read transaction, it reads the database as it was then.
 */
export function lmdbTable(database: Database, transaction?: Transaction): Table {
  // lmdb keeps its snapshot until a timer fires, which would hide another process's latest writes.
  const catchUp = () => database.resetReadTxn();
  const commits = Commits.of(database);
  const options = transaction && { transaction };

  return {
    async get(wanted) {
      catchUp();
      return wanted.map((key) => database.get(idOf(key), options));
    },

    async query(queries) {
      catchUp();
      return queries.map((query) => readRange(database, query, transaction));
    },

    async *everything() {
      for (let start = "\0"; ; ) {
        catchUp();
        const page = [...database.getRange({ start, limit: ITEMS_PER_PAGE, transaction })].map(
          decode,
        );
        const last = page.at(-1);
        if (!last) return;
        yield page;
        start = `${idOf(last)}\0`;
      }
    },

    // Each commit is atomic and follows the last, so the stages need none of their own.
    async write(...stages) {
      const writes = NO_WRITES.concat(...stages);
      writes.forEach(checkLimits);
      for (let start = 0; start < writes.length; start += WRITES_PER_COMMIT) {
        const part = writes.slice(start, start + WRITES_PER_COMMIT);
        await commits.batch(part.length, () => {
          for (const write of part) apply(database, write);
        });
      }
    },

    async putIf(item, expected) {
      checkLimits(item);
      return commits.transaction(() => {
        const matches = database.get(idOf(item)) === expected;
        if (matches) apply(database, item);
        return matches;
      });
    },

    // A write is acknowledged only once it is on disk.
    flush: async () => {},
  };
}

function decode({ key, value }: { key: string; value: string }): Item {
  const end = key.indexOf("\0");
  return { partition: key.slice(0, end), sort: key.slice(end + 1), value };
}

function apply(database: RootDatabase<string | typeof NO_BYTES, string>, write: Write): void {
  if (write.value === undefined) database.remove(idOf(write));
  else database.put(idOf(write), write.value || NO_BYTES);
}

function readRange(
  database: Database,
  { partition, prefix = "", after, limit }: Query,
  transaction?: Transaction,
): Item[] {
  const first = idOf({ partition, sort: prefix });
  const isLater = after !== undefined && compareUtf8(after, prefix) >= 0;
  const start = isLater ? idOf({ partition, sort: `${after}\0` }) : first;
  const end = first + PAST;

  const items: Item[] = [];
  for (const { key, value } of database.getRange({ start, end, limit, transaction })) {
    items.push({ partition, sort: key.slice(partition.length + 1), value });
  }
  return items;
}
