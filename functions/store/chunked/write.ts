import pMap from "p-map";
import { COMPRESSIONS_AT_ONCE, compressed } from "../compression.ts";
import { checkLimits, type Item, type Table, type Write } from "../table.ts";
import { chunkIdsIn, chunkKey, isHead, noteItem, noteKey, takeApart } from "./layout.ts";

/** After a crash in any of these, the head's chunks are all there, and a note tells of any others. */
const STAGES = ["warning", "chunks", "head", "unused", "allClear"] as const;

type Rewrite = Record<(typeof STAGES)[number], Write[]>;

/** Stores large values under distinct keys, writing only the chunks that each key lacks. */
export async function writeLarge(backEnd: Table, items: readonly Item[]): Promise<void> {
  const [stored, notes] = await Promise.all([backEnd.get(items), backEnd.get(items.map(noteKey))]);
  const rewrites = await Promise.all(
    items.map((item, at) => rewriteOf(item, stored[at], notes[at])),
  );
  for (const stage of STAGES) {
    const writes = rewrites.flatMap((rewrite) => rewrite?.[stage] ?? []);
    if (writes.length > 0) await backEnd.write(writes);
  }
}

async function rewriteOf(item: Item, stored?: string, note?: string): Promise<Rewrite | undefined> {
  const { head, chunks } = takeApart(item.value);
  if (head === stored) return undefined;
  checkLimits({ ...item, value: head });

  const present = new Set(chunkIdsIn(stored));
  const lacking = [...chunks].filter(([id]) => !present.has(id));
  const unused = [...present].filter((id) => !chunks.has(id));
  // What a crash or a lost head left behind is not known here, so its warning must stay.
  const wasTidy = note === undefined || (JSON.parse(note).isTidy && isHead(stored));
  return {
    warning: [noteItem(item, false, head)],
    chunks: await pMap(
      lacking,
      async ([id, bytes]) => ({ ...chunkKey(item, id), value: await compressed(bytes) }),
      COMPRESSIONS_AT_ONCE,
    ),
    head: [{ ...item, value: head }],
    unused: unused.map((id) => chunkKey(item, id)),
    allClear: wasTidy ? [noteItem(item, true, head)] : [],
  };
}
