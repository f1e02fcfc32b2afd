import { setTimeout as sleep } from "node:timers/promises";
import { cellOfMillisecond, millisecondOfCell } from "../cells.ts";
import type { Database } from "../database.ts";
import type { Cell } from "../dialect.ts";
import type { Session } from "../session.ts";
import type { Position } from "./position.ts";
import { checksumOf, leewayOf, type Tracked, topOf } from "./trail.ts";

// A row gets its version before its transaction commits, so it may appear below versions that have
// been seen. A search therefore starts at a floor, which rises only past what can no longer happen.

export type Bounds = Omit<Position, "seen">;
type Next = NonNullable<Position["next"]>;

/** Long enough for the short transactions of a busy server to end. */
const PAUSES_MS = [0, 50, 250];

/** With no history to go by, a transaction that stays open leaves no floor at all. */
export async function firstBounds(database: Database, layout: Tracked, overlapMs: number) {
  const now = await present(database, layout);
  if (!now) return { floor: null, top: null };
  const floor = overlapBelow(layout, now.version, overlapMs);
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    if (await hasEnded(database, layout, null, { ...now, version: floor }))
      return boundsOf(floor, now);
  }
  return boundsOf(null, now);
}

/** The bounds that hold once a search from the old floor, begun after this call, is complete. */
export async function nextBounds(
  database: Database,
  layout: Tracked,
  { floor, next }: Bounds,
  overlapMs: number,
): Promise<Bounds> {
  const now = await present(database, layout);
  if (!next) return boundsOf(floor, now);
  const isDue = Date.now() - next.at >= overlapMs;
  if (isDue && (await hasEnded(database, layout, floor, next))) return boundsOf(next.version, now);
  return { floor, next, top: now?.version ?? null };
}

function boundsOf(floor: Cell, now: Next | undefined): Bounds {
  return { floor, next: now?.version === floor ? undefined : now, top: now?.version ?? null };
}

/** In this order, whoever holds a lower version than the top has ended or is among the open. */
function present(database: Database, { trail }: Tracked): Promise<Next | undefined> {
  return database.within("read", async (session) => {
    const version = await topOf(session, trail);
    if (version === null) return undefined;
    return { version, open: await openTransactions(session), at: Date.now() };
  });
}

async function hasEnded(database: Database, layout: Tracked, floor: Cell, next: Next) {
  const checksum = async (session: Session) => checksumOf(session, layout, floor, next.version);
  const uncommitted = await database.within("dirty", checksum);
  return database.within("read", async (session) => {
    const open = await openTransactions(session);
    return !open.some((id) => next.open.includes(id)) && uncommitted === (await checksum(session));
  });
}

async function openTransactions(session: Session): Promise<string[]> {
  const { uncommitted } = session.dialect;
  if (!("transactions" in uncommitted)) return [];
  return (await session.rows(uncommitted.transactions)).flatMap(([id]) => id ?? []);
}

/** A time that is long past needs no overlap, and a number has none. */
function overlapBelow({ trail }: Tracked, top: string, overlapMs: number): string {
  const leeway = leewayOf(trail);
  const isRecent = leeway !== undefined && Date.now() - millisecondOfCell(top) < overlapMs + leeway;
  return isRecent ? cellOfMillisecond(millisecondOfCell(top) - overlapMs) : top;
}
