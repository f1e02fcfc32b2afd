import { randomUUID } from "node:crypto";
import type { Moment } from "../../model/hazard.ts";
import { LANES } from "../../model/ids.ts";
import { hasNotes, type ListKind, merged, type Task } from "../../model/work.ts";
import type { Item, Key, Table, Write } from "../table.ts";
import { put, removeAll, scanItems } from "./json.ts";

// Pending work lies in pages of tasks, under `list#lane#moment#unique`. A task may be on a list
// twice, since doing it again changes nothing, but always in the same lane.

const PARTITION = "work";
const PAGE_CHARACTERS = 30_000;
/** A task that many were merged into holds the notes of them all, so their number is no bound. */
const BATCH_CHARACTERS = 5_000_000;
const PAGES_AT_ONCE = 16;
const PAGES_COUNTED = 100;

interface Page {
  /** Roughly how many objects its tasks stand for. */
  readonly weight: number;
  readonly tasks: readonly (string | Task)[];
}

export interface Work {
  readonly tasks: readonly Task[];
  /** To be removed once the tasks are done. */
  readonly pages: readonly Key[];
  /** There may be more than one batch holds. */
  readonly isFull: boolean;
}

export function listName(step: ListKind, subject: string): string {
  return `${step}:${subject}`;
}

export function workPages(
  list: string,
  lane: string,
  moment: Moment,
  tasks: readonly Task[],
  weight?: number,
): Write[] {
  const pages: (string | Task)[][] = [];
  let room = 0;
  for (const task of tasks.some(hasNotes) ? merged(tasks) : tasks) {
    const entry = hasNotes(task) ? task : task.id;
    const size = typeof entry === "string" ? entry.length + 3 : JSON.stringify(entry).length;
    if (size > room) {
      pages.push([]);
      room = PAGE_CHARACTERS;
    }
    pages.at(-1)?.push(entry);
    room -= size;
  }
  return pages.map((page) => {
    const key = { partition: PARTITION, sort: `${list}#${lane}#${moment}#${randomUUID()}` };
    return put(key, { weight: weight ?? page.length, tasks: page } satisfies Page);
  });
}

/**
 * A batch from some lanes of a list. Work added at this very moment is left for a later step,
 * because the shard that added it may not yet have stored what it is about.
 */
export async function takeWork(
  table: Table,
  list: string,
  lanes: readonly string[],
  { moment, size }: { moment: Moment; size: number },
): Promise<Work> {
  const tasks: Task[] = [];
  const pages: Key[] = [];
  let weight = 0;
  let characters = 0;
  const isFull = () => weight >= size || characters >= BATCH_CHARACTERS;
  for await (const item of pagesBefore(table, list, lanes, moment)) {
    const page = workIn(item);
    for (const task of page.tasks) tasks.push(task);
    pages.push(item);
    weight += page.weight;
    characters += item.value.length;
    if (isFull()) break;
  }
  return { tasks: merged(tasks), pages, isFull: isFull() };
}

export async function listsWithWork(table: Table): Promise<Set<string>> {
  const lists = new Set<string>();
  for (let after: string | undefined; ; ) {
    const [[page] = []] = await table.query([{ partition: PARTITION, after, limit: 1 }]);
    if (!page) return lists;
    const list = page.sort.slice(0, page.sort.indexOf("#"));
    lists.add(list);
    after = `${list}#~`;
  }
}

export async function lanesWithWork(table: Table, list: string): Promise<string[]> {
  const found = await table.query(
    LANES.map((lane) => ({ partition: PARTITION, prefix: `${list}#${lane}#`, limit: 1 })),
  );
  return LANES.filter((_, index) => found[index]?.length);
}

/** Roughly how many objects wait on a list, as far as its first pages in each lane go, and since when. */
export async function backlogOf(table: Table, list: string) {
  const lanes = await table.query(
    LANES.map((lane) => ({
      partition: PARTITION,
      prefix: `${list}#${lane}#`,
      limit: PAGES_COUNTED,
    })),
  );
  const pages = lanes.flat();
  // The weight comes first in a page, and the tasks need not be parsed for it.
  const weights = pages.map(({ value }) => Number.parseInt(value.slice('{"weight":'.length), 10));
  const epochs = pages.map((page) => Number.parseInt(momentOfPage(page), 10));
  const size = weights.reduce((sum, weight) => sum + weight, 0);
  return { size, pages: pages.length, epoch: Math.min(...epochs) };
}

export async function moveWork(table: Table, from: string, to: string): Promise<void> {
  const range = { partition: PARTITION, prefix: `${from}#` };
  for await (const pages of scanItems(table, range, PAGES_AT_ONCE)) {
    await table.write(pages.map((page) => ({ ...page, sort: to + page.sort.slice(from.length) })));
  }
  await dropWork(table, from);
}

export function dropWork(table: Table, list: string): Promise<void> {
  return removeAll(table, { partition: PARTITION, prefix: `${list}#` });
}

export async function* pagesBefore(
  table: Table,
  list: string,
  lanes: readonly string[],
  moment: Moment,
) {
  for (const lane of lanes) {
    const prefix = `${list}#${lane}#`;
    for await (const pages of scanItems(table, { partition: PARTITION, prefix }, PAGES_AT_ONCE)) {
      const earlier = pages.filter((page) => page.sort < prefix + moment);
      yield* earlier;
      if (earlier.length < pages.length) break;
    }
  }
}

export function workIn({ value }: Item): { weight: number; tasks: Task[] } {
  const { weight, tasks }: Page = JSON.parse(value);
  return {
    weight,
    tasks: tasks.map((entry) => (typeof entry === "string" ? { id: entry } : entry)),
  };
}

export function momentOfPage({ sort }: Key): Moment {
  return sort.split("#")[2] ?? "";
}
