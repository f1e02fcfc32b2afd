import type { ChangePage } from "../../contract.ts";
import type { Database } from "../database.ts";
import { fetchEntries } from "../read.ts";
import type { Session } from "../session.ts";
import { firstBounds, nextBounds } from "./floor.ts";
import type { Position } from "./position.ts";
import { mayRepeat, newsAmong, remember } from "./seen.ts";
import { stamped } from "./sweep.ts";
import { holdsVersion, type Tracked, touchesAbove } from "./trail.ts";

const PAGE_SIZE = 1000;

export type Followed =
  | { readonly position: Position; readonly isComplete: boolean; readonly repeats: boolean }
  | { readonly distrust: string };

export async function positionNow(database: Database, layout: Tracked, overlapMs: number) {
  const bounds = await firstBounds(database, layout, overlapMs);
  const touches = await database.within("read", (session) =>
    touchesAbove(session, layout, bounds.floor),
  );
  return { ...bounds, seen: remember(touches ?? []) };
}

/** Reports the objects of one type that have changed since a position, all as of one moment. */
export async function follow(
  database: Database,
  layout: Tracked,
  { before, overlapMs }: { before: Position; overlapMs: number },
  onPage: (page: ChangePage) => Promise<void>,
): Promise<Followed> {
  const { trail } = layout;
  const bounds = await nextBounds(database, layout, before, overlapMs);
  return database.within("read", async (session) => {
    if (trail.isLog && before.top !== null && !(await holdsVersion(session, trail, before.top))) {
      return { distrust: `${trail.relation.label} has lost the last row that was read from it.` };
    }
    const touches = await touchesAbove(session, layout, before.floor);
    const news = newsAmong(touches ?? [], before.seen);
    for (let start = 0; start < news.length; start += PAGE_SIZE) {
      const page = await pageOf(session, layout, news.slice(start, start + PAGE_SIZE));
      if (!page) return { distrust: `${layout.relation.label} has rows that share an anchor.` };
      await onPage(page);
    }
    const hasRisen = bounds.floor !== before.floor;
    const left = hasRisen ? await touchesAbove(session, layout, bounds.floor) : touches;
    return {
      position: { ...bounds, seen: remember(left ?? []) },
      isComplete: touches !== undefined,
      repeats: news.length > 0 && mayRepeat(before.seen),
    };
  });
}

async function pageOf(session: Session, layout: Tracked, anchors: readonly string[]) {
  const entries = await fetchEntries(session, layout, anchors);
  const present = new Set(entries.map(({ anchor }) => anchor));
  if (present.size < entries.length) return undefined;
  const gone = anchors.filter((anchor) => !present.has(anchor)).map((anchor) => ({ anchor }));
  return { type: layout.type, entries: entries.map(stamped), gone };
}
