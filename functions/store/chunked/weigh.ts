import { getRare } from "../records/json.ts";
import type { Key, Table } from "../table.ts";
import { NOTES, type Note, noteKey } from "./layout.ts";

/** Lists are cut into smaller chunks than this, and other text into larger ones. */
const USUAL_CHUNK_BYTES = 100_000;

/** Roughly the bytes of each of these records that is large, without reading any. */
export async function weighLarge(
  table: Table,
  ids: readonly string[],
  keyOf: (id: string) => Key,
): Promise<Map<string, number>> {
  const notes = await getRare<Note>(table, NOTES, ids, (id) => noteKey(keyOf(id)).sort);
  return new Map([...notes].map(([id, { chunks = 1 }]) => [id, chunks * USUAL_CHUNK_BYTES]));
}
