import type { Transaction } from "lmdb";
import { checkLimits, type Item, type Query, type Table, type Write } from "../table.ts";
import { Commits, WRITES_PER_COMMIT } from "./commits.ts";
import type { Database } from "./database.ts";
import { KeySpace } from "./key-space.ts";

const ITEMS_PER_PAGE = 1000;

const [keys, nextKeys, endKeys] = [new KeySpace(), new KeySpace(), new KeySpace()];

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
      return wanted.map((key) => database.get(keys.of(key), options));
    },

    async query(queries) {
      catchUp();
      return queries.map((query) => readRange(database, query, transaction));
    },

    async *everything() {
      for (let start: Buffer = Buffer.from([0]); ; ) {
        catchUp();
        const page = [...database.getRange({ start, limit: ITEMS_PER_PAGE, transaction })].map(
          decode,
        );
        const last = page.at(-1);
        if (!last) return;
        yield page;
        start = Buffer.from(keys.of({ partition: last.partition, sort: `${last.sort}\0` }));
      }
    },

    async write(writes) {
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
        const matches = database.get(keys.of(item)) === expected;
        if (matches) apply(database, item);
        return matches;
      });
    },

    // A write is acknowledged only once it is on disk.
    flush: async () => {},
  };
}

function decode({ key, value }: { key: Buffer; value: string }): Item {
  const end = key.indexOf(0);
  return { partition: key.toString("utf8", 0, end), sort: key.toString("utf8", end + 1), value };
}

function apply(database: Database, write: Write): void {
  if (write.value === undefined) database.remove(keys.of(write));
  else database.put(keys.of(write), write.value);
}

function readRange(
  database: Database,
  { partition, prefix = "", after, limit }: Query,
  transaction?: Transaction,
): Item[] {
  const first = keys.of({ partition, sort: prefix });
  const next = after === undefined ? first : nextKeys.of({ partition, sort: `${after}\0` });
  const start = next === first || next.compare(first) < 0 ? first : next;
  const end = endKeys.past({ partition, sort: prefix });

  const items: Item[] = [];
  for (const { key, value } of database.getRange({ start, end, limit, transaction })) {
    items.push({ partition, sort: key.toString("utf8", key.indexOf(0) + 1), value });
  }
  return items;
}
