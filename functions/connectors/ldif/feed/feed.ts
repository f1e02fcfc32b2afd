import { unlessFaulty } from "../../../model/errors.ts";
import type { ChangePage, Page } from "../../contract.ts";
import { placeOf } from "../../file/lines.ts";
import type { Outline } from "../../file/outline.ts";
import { readValue } from "../fields.ts";
import { type Readable, readPages, readRecords } from "../read.ts";
import type { Scope } from "../scope.ts";
import { differenceOf } from "./difference.ts";
import type { Edition } from "./files.ts";
import type { Log } from "./log.ts";
import { reachOf } from "./reach.ts";
import { Replay } from "./replay.ts";

/** A snapshot and the changes since. Each use reads the snapshot once, and holds what is touched. */
export interface Feed {
  readonly log: Log;
  readonly snapshot?: Edition;
  readonly scopes: readonly Scope[];
}

const UNFINISHED =
  "no blank line follows the last record, so it may be unfinished and is left out. Add one if it is complete.";

/** A new snapshot is compared with the one before, as any file of entries is. */
export async function* readWholeFeed(feed: Feed, outline: Outline): AsyncIterable<Page> {
  const { snapshot } = feed;
  if (!snapshot) return yield* readFeed(feed);
  const followed = { ...snapshot, lines: () => outline.following(snapshot.lines()) };
  for await (const page of readFeed({ ...feed, snapshot: followed })) {
    outline.add(page);
    yield page;
  }
  await snapshot.requireWhole(outline);
}

/** Every object, as the last record leaves it. */
async function* readFeed(feed: Feed): AsyncIterable<Page> {
  const { log, scopes } = feed;
  const replay = new Replay(log.location, scopes);
  yield* readPages(untouchedEntries(feed, replay), scopes);
  replay.apply(log.records);
  yield* replay.pages();
  if (log.unfinishedAt === undefined || !scopes[0]) return;
  const rejects = [`${placeOf(log.location, log.unfinishedAt)}: ${UNFINISHED}`];
  yield { type: scopes[0].type, entries: [], rejects };
}

/** What the records after the first `count` come to. Nothing if only a full read can report it. */
export async function changesAfter(count: number, feed: Feed): Promise<ChangePage[] | undefined> {
  const { log, scopes } = feed;
  const replay = new Replay(log.location, scopes);
  const anchors = new Map(scopes.map(({ type }) => [type, new Set<string>()]));
  for await (const { type, entries } of readPages(untouchedEntries(feed, replay), scopes)) {
    // Copies, since a slice of text would keep its whole chunk of the file in memory.
    const copies = structuredClone(entries.map(({ anchor }) => anchor));
    for (const anchor of copies) anchors.get(type)?.add(anchor);
  }
  replay.apply(log.records.slice(0, count));
  const before = replay.pages();
  replay.apply(log.records.slice(count));
  const pages = replay.pages().flatMap((after, index) => {
    const [old, others] = [before[index], anchors.get(after.type)];
    return (old && others && differenceOf(old, after, others)) ?? [];
  });
  return pages.length === scopes.length ? pages : undefined;
}

/** The rest of the snapshot goes to the replay. */
async function* untouchedEntries(
  { log, snapshot }: Feed,
  replay: Replay,
): AsyncIterable<Readable[]> {
  if (!snapshot) return;
  const { location } = snapshot;
  const isReached = reachOf(log.records);
  for await (const records of readRecords(snapshot.lines(), location)) {
    const untouched = [];
    for (const record of records) {
      const dn = unlessFaulty(() => readValue(record.dn));
      const isHeld = dn !== undefined && isReached(dn) && replay.hold(dn, record, location);
      if (!isHeld) untouched.push({ ...record, location });
    }
    yield untouched;
  }
}
