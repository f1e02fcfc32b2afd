import type { Moment } from "../../model/hazard.ts";
import { merged } from "../../model/work.ts";
import { remove } from "../../store/records/json.ts";
import { momentOfPage, pagesBefore, workIn, workPages } from "../../store/records/work.ts";
import type { Item, Table } from "../../store/table.ts";

/** In characters of pages. */
const HELD_AT_ONCE = 8_000_000;

/**
 * Rewrites lanes whose tasks mostly repeat. Each new member wakes its group, and these wakes lie
 * pages apart, so without this a load would evaluate a group once for each of its members.
 */
export async function condenseWork(
  table: Table,
  list: string,
  lanes: readonly string[],
  moment: Moment,
  isLate: () => boolean,
): Promise<void> {
  for (const lane of lanes) {
    const held: Item[] = [];
    let size = 0;
    for await (const page of pagesBefore(table, list, [lane], moment)) {
      if (isLate()) return;
      held.push(page);
      size += page.value.length;
      if (size < HELD_AT_ONCE) continue;
      await condense(table, list, lane, held.splice(0));
      size = 0;
    }
    await condense(table, list, lane, held);
  }
}

async function condense(table: Table, list: string, lane: string, items: readonly Item[]) {
  const pages = items.map((item) => ({ item, ...workIn(item) }));
  // A task that stands for a whole bucket must keep its weight.
  const plain = pages.filter(({ tasks, weight }) => weight === tasks.length);
  const tasks = plain.flatMap((page) => page.tasks);
  const [oldest] = plain;
  if (!oldest || new Set(tasks.map(({ id }) => id)).size * 2 > tasks.length) return;
  await table.write(
    workPages(list, lane, momentOfPage(oldest.item), merged(tasks)),
    plain.map(({ item }) => remove(item)),
  );
}
