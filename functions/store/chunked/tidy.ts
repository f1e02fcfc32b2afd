import { randomUUID } from "node:crypto";
import type { Key, Table } from "../table.ts";
import {
  chunkIdsIn,
  chunkKey,
  chunkQueries,
  isHead,
  NOTES,
  type Note,
  noteItem,
  noteKey,
} from "./layout.ts";

/** What each run pays for tidying must not grow with the state. */
const NOTES_AT_ONCE = 100;

/** Removes the chunks that the head of this key does not list. Nobody may write it meanwhile. */
export async function tidy(backEnd: Table, key: Key): Promise<void> {
  const [stored] = await backEnd.get([key]);
  const used = new Set(chunkIdsIn(stored).map((id) => chunkKey(key, id).sort));
  const unused = (await backEnd.query(chunkQueries(key)))
    .flat()
    .filter(({ sort }) => !used.has(sort));
  await backEnd.write(unused.map(({ partition, sort }) => ({ partition, sort })));
  await backEnd.write([isHead(stored) ? noteItem(key, true, stored) : noteKey(key)]);
}

/**
 * Tidies after crashes, and after writers who did not know that they replaced a large value. Where
 * there are many large values it looks at some, by chance. Nobody may write any meanwhile.
 */
export async function tidySome(backEnd: Table): Promise<void> {
  await tidyNoted(backEnd, await someNotes(backEnd));
}

/** The same for every large value, where no chunk of an earlier value may stay. */
export async function tidyAll(backEnd: Table): Promise<void> {
  const [items = []] = await backEnd.query([{ partition: NOTES, limit: Infinity }]);
  await tidyNoted(
    backEnd,
    items.map(({ value }) => JSON.parse(value)),
  );
}

async function tidyNoted(backEnd: Table, notes: readonly Note[]): Promise<void> {
  if (notes.length === 0) return;
  const stored = await backEnd.get(notes);
  for (const [index, note] of notes.entries()) {
    if (!note.isTidy || !isHead(stored[index])) await tidy(backEnd, note);
  }
}

async function someNotes(backEnd: Table): Promise<Note[]> {
  const range = { partition: NOTES, limit: NOTES_AT_ONCE };
  const [first = []] = await backEnd.query([range]);
  const [later = []] =
    first.length < range.limit ? [] : await backEnd.query([{ ...range, after: randomUUID() }]);
  const distinct = new Set([...later, ...first].map(({ value }) => value));
  return [...distinct].slice(0, range.limit).map((note) => JSON.parse(note));
}
