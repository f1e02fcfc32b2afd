import type { Transaction } from "lmdb";
import { checkLimits, type Item, type Key, type Query, type Table, type Write } from "../table.ts";
import { Commits, WRITES_PER_COMMIT } from "./commits.ts";
import type { Database } from "./database.ts";

const ITEMS_PER_PAGE = 1000;

/**
 * A Table in one lmdb database, whose keys are the UTF-8 of partition, NUL and sort key.
 * Given a read transaction, it reads the database as it was then.
 */
export function lmdbTable(database: Database, transaction?: Transaction): Table {
  // lmdb keeps its snapshot until a timer fires, which would hide another process's latest writes.
  const catchUp = () => database.resetReadTxn();
  const commits = Commits.of(database);
  const options = transaction && { transaction };

  return {
    async get(keys) {
      catchUp();
      return keys.map((key) => database.get(encode(key), options));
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
        start = encode({ partition: last.partition, sort: `${last.sort}\0` });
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
        const matches = database.get(encode(item)) === expected;
        if (matches) apply(database, item);
        return matches;
      });
    },

    // A write is acknowledged only once it is on disk.
    flush: async () => {},
  };
}

function encode({ partition, sort }: Key): Buffer {
  return Buffer.from(`${partition}\0${sort}`);
}

function decode({ key, value }: { key: Buffer; value: string }): Item {
  const end = key.indexOf(0);
  return { partition: key.toString("utf8", 0, end), sort: key.toString("utf8", end + 1), value };
}

function apply(database: Database, write: Write): void {
  if (write.value === undefined) database.remove(encode(write));
  else database.put(encode(write), write.value);
}

function readRange(
  database: Database,
  { partition, prefix = "", after, limit }: Query,
  transaction?: Transaction,
): Item[] {
  const first = encode({ partition, sort: prefix });
  const next = after === undefined ? first : encode({ partition, sort: `${after}\0` });
  const start = next === first || next.compare(first) < 0 ? first : next;
  // No UTF-8 holds the byte 0xff, so this sorts just after every key with the prefix.
  const end = encode({ partition, sort: `${prefix}\0` });
  end[first.length] = 0xff;

  const items: Item[] = [];
  for (const { key, value } of database.getRange({ start, end, limit, transaction })) {
    items.push({ partition, sort: key.toString("utf8", key.indexOf(0) + 1), value });
  }
  return items;
}
