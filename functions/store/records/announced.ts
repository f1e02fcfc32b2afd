import type { InboxItem } from "../../model/inbox.ts";
import type { Key, Table } from "../table.ts";
import { itemKey } from "./inbox.ts";
import { getRare, put, remove, scanItems } from "./json.ts";

// A mark for each inbox item that has been announced. Steps rewrite the items themselves.

const PARTITION = "announced";

export async function unannounced<Item extends InboxItem>(table: Table, items: readonly Item[]) {
  const marks = await getRare<true>(
    table,
    PARTITION,
    items.map(({ id }) => id),
  );
  return items.filter(({ id }) => !marks.has(id));
}

export function markAnnounced(table: Table, items: readonly InboxItem[]): Promise<void> {
  return table.write(items.map(({ id }) => put(markKey(id), true)));
}

/** An item that has gone is new again if it comes back. */
export async function dropOutdatedMarks(table: Table): Promise<void> {
  for await (const marks of scanItems(table, { partition: PARTITION })) {
    const items = await table.get(marks.map(({ sort }) => itemKey(sort)));
    const outdated = marks.filter((_, index) => items[index] === undefined);
    if (outdated.length > 0) await table.write(outdated.map(remove));
  }
}

function markKey(id: string): Key {
  return { partition: PARTITION, sort: id };
}
