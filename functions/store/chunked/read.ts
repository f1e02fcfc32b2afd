import { RejoinError } from "../../model/errors.ts";
import { uncompressed } from "../compression.ts";
import type { Key, Table } from "../table.ts";
import { chunkIdsIn, chunkKey, isHead } from "./layout.ts";

/** A further try fetches only the chunks that are new, so it is far quicker than a write. */
const MOST_TRIES = 20;

/** The value that a head stands for or, if a writer has taken chunks of it away, a later one. */
export async function readLarge(backEnd: Table, key: Key, head: string) {
  const chunks = new Map<string, Buffer>();
  let stored: string | undefined = head;
  for (let tries = 0; isHead(stored); tries++) {
    if (tries === MOST_TRIES) {
      throw new RejoinError(
        `Part of the record ${key.sort} in ${key.partition} is lost. Restore the state from a backup.`,
      );
    }
    const ids = chunkIdsIn(stored);
    await fetchChunks(backEnd, key, ids, chunks);
    const parts = ids.map((id) => chunks.get(id));
    if (parts.every((part) => part !== undefined)) return Buffer.concat(parts).toString();
    [stored] = await backEnd.get([key]);
  }
  return stored;
}

async function fetchChunks(backEnd: Table, key: Key, ids: string[], into: Map<string, Buffer>) {
  const lacking = ids.filter((id) => !into.has(id));
  const found = await backEnd.get(lacking.map((id) => chunkKey(key, id)));
  lacking.forEach((id, index) => {
    const packed = found[index];
    if (packed !== undefined) into.set(id, uncompressed(packed));
  });
}
