import { randomUUID } from "node:crypto";
import { LANES } from "../../model/ids.ts";
import type { Happening, JournalEntry } from "../../model/journal.ts";
import { compressed, uncompressed } from "../compression.ts";
import type { Item, Table, Write } from "../table.ts";
import { remove, scanItems } from "./json.ts";

// The journal lies in compressed pages by time, in the lane of the identity that they are about.
// A page starts with the beginnings of its identities' ids, so one person's history opens few.

/** For what is about no one identity. */
const COMMON_LANE = "x";
export const JOURNAL_LANES = [...LANES, COMMON_LANE];

const ID_START = 8;
const ENTRIES_IN_A_PAGE = 500;
const PAGES_AT_ONCE = 64;

let entered = 0;

export interface Stamp {
  readonly at: number;
  readonly run: string;
  /** Orders pages of the same millisecond. */
  readonly order: string;
}

export async function journalPages({ at, run, order }: Stamp, happenings: readonly Happening[]) {
  const lanes = new Map<string, Happening[]>();
  for (const happening of happenings) {
    const lane = happening.identity?.charAt(0) || COMMON_LANE;
    const known = lanes.get(lane);
    if (known) known.push(happening);
    else lanes.set(lane, [happening]);
  }
  const pages = [];
  for (const [lane, all] of lanes) {
    for (let start = 0; start < all.length; start += ENTRIES_IN_A_PAGE) {
      const place = `${order}.${String(start).padStart(8, "0")}`;
      const key = {
        partition: journalPartition(lane),
        sort: [timeKey(at), place, randomUUID(), run].join("#"),
      };
      pages.push(pageOf(key, all.slice(start, start + ENTRIES_IN_A_PAGE)));
    }
  }
  return Promise.all(pages);
}

/** Enters what a person has done at once, and not through a run. Its `run` is empty. */
export async function enterNow(table: Table, happening: Happening): Promise<void> {
  const order = `~${String(entered++).padStart(8, "0")}`;
  await table.write(await journalPages({ at: Date.now(), run: "", order }, [happening]));
}

/** With no entries left, this removes the page. */
export async function pageOf(
  key: Omit<Item, "value">,
  happenings: readonly Happening[],
): Promise<Write> {
  if (happenings.length === 0) return remove(key);
  const ids = new Set(happenings.map(({ identity = "" }) => identity.slice(0, ID_START)));
  const packed = await compressed(JSON.stringify(happenings));
  return { partition: key.partition, sort: key.sort, value: `${[...ids].join()} ${packed}` };
}

export interface JournalQuery {
  readonly since?: number;
  readonly run?: string;
  readonly identity?: string;
}

/** The pages of one lane that may answer a query, oldest first. Their keys sort by time across lanes. */
export async function* journalOf(
  table: Table,
  lane: string,
  { since, run, identity }: JournalQuery,
) {
  const range = {
    partition: journalPartition(lane),
    after: since === undefined ? undefined : timeKey(since),
  };
  for await (const pages of scanItems(table, range, PAGES_AT_ONCE)) {
    for (const page of pages) {
      const stamp = stampOf(page);
      if (run !== undefined && stamp.run !== run) continue;
      if (identity && !mayName(page, identity)) continue;
      const happenings = happeningsIn(page);
      yield { key: { partition: page.partition, sort: page.sort }, stamp, happenings };
    }
  }
}

export function stampOf({ sort }: Item): Omit<Stamp, "order"> {
  const [time = "", , , ...rest] = sort.split("#");
  return { at: Date.parse(time), run: rest.join("#") };
}

export function mayName({ value }: Item, identity: string): boolean {
  return value.slice(0, value.indexOf(" ")).includes(identity.slice(0, ID_START));
}

/** With `kind`, a page that has none of that kind is not parsed, and reads as empty. */
export function happeningsIn({ value }: Item, kind?: Happening["kind"]): Happening[] {
  const text = uncompressed(value.slice(value.indexOf(" ") + 1)).toString();
  return kind && !text.includes(`"kind":"${kind}"`) ? [] : JSON.parse(text);
}

/** The entries that answer a query, oldest first. Each lane has one page open at a time. */
export async function* entriesOf(
  table: Table,
  query: JournalQuery,
): AsyncGenerator<JournalEntry[]> {
  const { identity } = query;
  const lanes = await Promise.all(
    (identity ? [identity.charAt(0)] : JOURNAL_LANES).map(async (lane) => {
      const pages = journalOf(table, lane, query);
      return { pages, page: (await pages.next()).value };
    }),
  );
  for (;;) {
    let first: (typeof lanes)[number] | undefined;
    for (const lane of lanes) {
      if (lane.page && (!first?.page || lane.page.key.sort < first.page.key.sort)) first = lane;
    }
    if (!first?.page) return;
    const { stamp, happenings } = first.page;
    const wanted = happenings.filter((one) => !identity || one.identity === identity);
    yield wanted.map((one) => ({ ...stamp, ...one }));
    first.page = (await first.pages.next()).value;
  }
}

/** Oldest first. */
export async function historyOf(table: Table, identity: string, since?: number) {
  const history: JournalEntry[] = [];
  for await (const entries of entriesOf(table, { identity, since })) history.push(...entries);
  return history;
}

/** Removes all that is older than `time`, and gives the time of the oldest that is left. */
export async function expireJournal(table: Table, time: number): Promise<number | undefined> {
  // Most runs have nothing to remove, and find that out from one page in each lane.
  for (let limit = 1; ; limit = PAGES_AT_ONCE) {
    const lanes = await table.query(
      JOURNAL_LANES.map((lane) => ({ partition: journalPartition(lane), limit })),
    );
    const sorts = lanes
      .flat()
      .map(({ sort }) => sort)
      .sort();
    const expired = lanes.flat().filter(({ sort }) => sort < timeKey(time));
    if (expired.length === 0)
      return sorts[0] === undefined ? undefined : Date.parse(sorts[0].split("#")[0] ?? "");
    await table.write(expired.map(remove));
  }
}

export function timeKey(time: number): string {
  return new Date(time).toISOString();
}

export function journalPartition(lane: string): string {
  return `journal#${lane}`;
}
