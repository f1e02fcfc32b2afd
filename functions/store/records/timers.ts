import { randomUUID } from "node:crypto";
import type { Key, Table, Write } from "../table.ts";
import { put, scanItems } from "./json.ts";

// The times at which identities must be looked at with no change in any system, in pages by time.

const PARTITION = "timers";

export interface Timer {
  readonly at: number;
  readonly type: string;
  readonly id: string;
}

export function timerPages(timers: readonly Timer[]): Write[] {
  const pages = new Map<number, Timer[]>();
  for (const timer of timers) {
    const page = pages.get(timer.at);
    if (page) page.push(timer);
    else pages.set(timer.at, [timer]);
  }
  return [...pages].map(([at, page]) =>
    put({ partition: PARTITION, sort: `${sortOf(at)}#${randomUUID()}` }, page),
  );
}

/** The pages that are due, each to be removed once its work is stored. */
export async function* dueTimers(table: Table, now: number) {
  if (((await nextTimer(table)) ?? Number.POSITIVE_INFINITY) > now) return;
  for await (const items of scanItems(table, { partition: PARTITION }, 64)) {
    for (const item of items) {
      if (timeOf(item) > now) return;
      const timers: Timer[] = JSON.parse(item.value);
      yield { page: item, timers };
    }
  }
}

export async function nextTimer(table: Table): Promise<number | undefined> {
  const [[first] = []] = await table.query([{ partition: PARTITION, limit: 1 }]);
  return first && timeOf(first);
}

function sortOf(time: number): string {
  return String(time).padStart(16, "0");
}

function timeOf({ sort }: Key): number {
  return Number.parseInt(sort, 10);
}
