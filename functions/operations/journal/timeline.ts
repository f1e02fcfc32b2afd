import type { JournalEntry } from "../../model/journal.ts";
import {
  happeningsIn,
  journalPartition,
  mayName,
  stampOf,
  timeKey,
} from "../../store/records/journal.ts";
import { scanItems } from "../../store/records/json.ts";
import type { Item, Table } from "../../store/table.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { identityWithId } from "../browse/identity.ts";
import { badCursor, collect, placeOf, type Stretch } from "../paging.ts";
import type { Diff } from "../shapes/diff.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { Site } from "../site.ts";
import { diffsOf } from "./diffs.ts";
import { keptSince } from "./journal.ts";

const HOUR_MS = 60 * 60_000;
const PAGES_AT_ONCE = 64;
/** A window with fewer pages than this is followed by a longer one. */
const FEW_PAGES = 500;
/** Sorts after any time. */
const END = "~";

/** One identity's entries, newest first. Those that were stored together stay on one page. */
export async function timelineOf(
  site: Site,
  id: string,
  { after, limit }: Paging,
): Promise<Page<Diff>> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  await identityWithId(table, topology, id);
  const stretches = backwards(table, id, placeOf(after), keptSince(topology, Date.now()));
  const { items, next } = await collect(stretches, limit);
  return { items: await diffsOf(table, topology, items.flat()), next };
}

/** The store reads only forwards, so this goes back by windows of time. A cursor says how long they have grown. */
async function* backwards(
  table: Table,
  id: string,
  { index: growth, after: from }: ReturnType<typeof placeOf>,
  since: number,
): AsyncGenerator<Stretch<JournalEntry[]>> {
  const partition = journalPartition(id.charAt(0));
  const [[oldest] = []] = await table.query([{ partition, after: timeKey(since), limit: 1 }]);
  let before = from ?? END;
  let time = from === undefined ? Date.now() : Date.parse(from.split("#")[0] ?? "");
  if (!(time >= 0)) throw badCursor();
  while (oldest && oldest.sort < before) {
    time = Math.max(since, time - HOUR_MS * 4 ** growth);
    const { pages, count } = await pagesOn(table, id, timeKey(time), before);
    const found = pages
      .reverse()
      .map((page) => [`${growth}:${page.sort}`, entriesIn(page, id)] as const)
      .filter(([, entries]) => entries.length > 0);
    before = timeKey(time);
    if (count < FEW_PAGES) growth++;
    yield { found, reached: `${growth}:${before}` };
  }
}

async function pagesOn(table: Table, id: string, after: string, before: string) {
  const range = { partition: journalPartition(id.charAt(0)), after };
  const pages: Item[] = [];
  let count = 0;
  for await (const items of scanItems(table, range, PAGES_AT_ONCE)) {
    const within = items.filter(({ sort }) => sort < before);
    pages.push(...within.filter((page) => mayName(page, id)));
    count += within.length;
    if (within.length < items.length) break;
  }
  return { pages, count };
}

function entriesIn(page: Item, id: string): JournalEntry[] {
  const own = happeningsIn(page).filter(({ identity }) => identity === id);
  return own.map((happening) => ({ ...stampOf(page), ...happening })).reverse();
}
