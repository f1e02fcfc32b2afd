import type { JournalEntry } from "../../model/journal.ts";
import type { RunRecord } from "../../model/run.ts";
import {
  happeningsIn,
  JOURNAL_LANES,
  journalPartition,
  stampOf,
  timeKey,
} from "../../store/records/journal.ts";
import { scanItems } from "../../store/records/json.ts";
import type { Table } from "../../store/table.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { CLOCK_SKEW_MS } from "../../workflow/undo/undoable.ts";
import { diffsOf } from "../journal/diffs.ts";
import { connectorsIn, keptSince } from "../journal/journal.ts";
import { badCursor, collect, placeOf, type Stretch } from "../paging.ts";
import type { Diff } from "../shapes/diff.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { Site } from "../site.ts";
import { runNamed } from "./history.ts";

const PAGES_AT_ONCE = 16;
/** The number of entries that are behind us in a page, and that page's key less its last character. */
const PLACE = /^(\d{1,6}) (.+)$/;

export interface ChangeFilter {
  readonly kind?: JournalEntry["kind"];
  readonly connector?: string;
}

interface Wanted extends ChangeFilter {
  readonly run: string;
  readonly since: number;
  readonly until: number;
}

/** A run's entries in the journal, a lane at a time. Each identity's are in order. */
export async function changesOfRun(
  site: Site,
  run: string,
  { after, limit, ...filter }: ChangeFilter & Paging,
): Promise<Page<Diff>> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const record = await runNamed(table, run);
  const since = Math.max(record.startedAt - CLOCK_SKEW_MS, keptSince(topology, Date.now()));
  const wanted = { ...filter, run, since, until: lastEntryTime(record) };
  const page = await collect(stretchesOf(table, wanted, after), limit);
  return { ...page, items: await diffsOf(table, topology, page.items) };
}

/** A write whose answer was lost is entered under its run when a later one finds it. */
function lastEntryTime({ startedAt, report }: RunRecord): number {
  if (!report || report.status === "failed") return Number.POSITIVE_INFINITY;
  return startedAt + report.seconds * 1000 + CLOCK_SKEW_MS;
}

async function* stretchesOf(table: Table, wanted: Wanted, cursor: string | undefined) {
  const { index: first, after } = placeOf(cursor);
  for (let index = first; index < JOURNAL_LANES.length; index++) {
    yield* inLane(table, wanted, index, index === first ? after : undefined);
    yield { found: [], reached: `${index + 1}:`, searched: (index + 1) / JOURNAL_LANES.length };
  }
}

async function* inLane(
  table: Table,
  { run, since, until, kind, connector }: Wanted,
  index: number,
  place: string | undefined,
): AsyncGenerator<Stretch<JournalEntry>> {
  const [, behind, key] = PLACE.exec(place ?? `0 ${timeKey(since)}`) ?? [];
  if (key === undefined) throw badCursor();
  const range = { partition: journalPartition(JOURNAL_LANES[index] ?? ""), after: key };
  const isWanted = (entry: JournalEntry) =>
    (!kind || entry.kind === kind) && (!connector || connectorsIn(entry).includes(connector));

  for await (const pages of scanItems(table, range, PAGES_AT_ONCE)) {
    for (const page of pages) {
      const stamp = stampOf(page);
      if (stamp.at > until) return;
      const justBefore = page.sort.slice(0, -1);
      const happenings = stamp.run === run && stamp.at >= since ? happeningsIn(page, kind) : [];
      const found = happenings
        .map((one, at) => [`${index}:${at + 1} ${justBefore}`, { ...stamp, ...one }] as const)
        .slice(justBefore === key ? Number(behind) : 0)
        .filter(([, entry]) => isWanted(entry));
      yield { found, reached: `${index}:0 ${page.sort}`, searched: index / JOURNAL_LANES.length };
    }
  }
}
