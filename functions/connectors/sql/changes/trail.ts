import { sql } from "kysely";
import { anchorOf } from "../anchors.ts";
import { cellOfMillisecond } from "../cells.ts";
import { allOf, at, cellsOf } from "../clauses.ts";
import type { Cell, Dialect, Sql } from "../dialect.ts";
import type { Layout, Trail } from "../layout.ts";
import { readPages } from "../read.ts";
import { columnsRead } from "../select.ts";
import type { Session } from "../session.ts";
import { type Touch, touch } from "./seen.ts";

export type Tracked = Layout & { readonly trail: Trail };

/** Beyond so many, a sweep costs less. */
const MOST_TOUCHES = 100_000;
/** The furthest that a local time is from UTC. */
const ANY_ZONE_MS = 14 * 3_600_000;

/** How far a version may lie from our clock and still mean now. Nothing if it is no time. */
export function leewayOf({ version }: Trail): number | undefined {
  return version.type === "timestamp" ? ANY_ZONE_MS : version.type === "instant" ? 0 : undefined;
}

/** The highest version, but for times in the future, one of which would hide all that follows. */
export async function topOf(session: Session, trail: Trail): Promise<Cell> {
  const { dialect } = session;
  const leeway = leewayOf(trail);
  const latest = leeway === undefined ? null : cellOfMillisecond(Date.now() + leeway + 1000);
  const top = dialect.cell(trail.version, sql`max(${at(trail.version)})`);
  return aggregate(session, trail, top, within(dialect, trail, null, latest));
}

export async function holdsVersion(session: Session, trail: Trail, version: string) {
  const condition = session.dialect.among({ columns: [trail.version], rows: [[version]] });
  return (await aggregate(session, trail, sql`count(*)`, condition)) !== "0";
}

/** Differs between two transactions if they see the rows of this range otherwise. */
export function checksumOf(session: Session, layout: Tracked, floor: Cell, top: string) {
  const { dialect } = session;
  const { trail } = layout;
  if (!("checksum" in dialect.uncommitted)) return undefined;
  const columns = [trail.version, ...(trail.isLog ? [] : columnsRead(layout))];
  const checksum = dialect.uncommitted.checksum(columns.map((column) => at(column)));
  return aggregate(session, trail, checksum, within(dialect, trail, floor, top));
}

/** Nothing if there are too many. */
export async function touchesAbove(session: Session, layout: Tracked, floor: Cell) {
  const { dialect } = session;
  const { trail } = layout;
  const above = within(dialect, trail, floor, null);
  const count = Number(await aggregate(session, trail, sql`count(*)`, above));
  if (count > MOST_TOUCHES) return undefined;
  if (count === 0) return [];
  return trail.isLog ? logged(session, trail, above) : changed(session, layout, above);
}

async function logged(session: Session, { relation, key, version }: Trail, condition: Sql) {
  const cells = cellsOf(session.dialect, [...key, version]);
  const query = sql`select ${cells} from ${relation.source} t where ${condition}`;
  const touches: Touch[] = [];
  for await (const rows of session.stream(query)) {
    for (const row of rows) {
      const anchor = anchorOf(key, row);
      if (anchor !== undefined) touches.push(touch(anchor, row.at(-1) ?? ""));
    }
  }
  return touches;
}

/** By content, since a row may change twice within one tick of its clock. */
async function changed(session: Session, layout: Layout, condition: Sql) {
  const touches: Touch[] = [];
  for await (const { entries } of readPages(session, layout, condition)) {
    for (const { anchor, attributes } of entries) {
      touches.push(touch(anchor, JSON.stringify(attributes)));
    }
  }
  return touches;
}

async function aggregate(session: Session, { relation }: Trail, value: Sql, condition: Sql) {
  const rows = await session.rows(
    sql`select ${value} from ${relation.source} t where ${condition}`,
  );
  return rows[0]?.[0] ?? null;
}

function within(dialect: Dialect, { version }: Trail, floor: Cell, top: Cell): Sql {
  return allOf([
    ...(floor === null ? [] : [sql`${at(version)} > ${dialect.parameter(version, floor)}`]),
    ...(top === null ? [] : [sql`${at(version)} <= ${dialect.parameter(version, top)}`]),
  ]);
}
