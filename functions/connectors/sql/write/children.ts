import { sql } from "kysely";
import type { Value } from "../../../model/values.ts";
import { anchorOf } from "../anchors.ts";
import { cellIfFits, cellOf, loosely, valueOfCell } from "../cells.ts";
import { cellsOf, inParts, mostRowsOf } from "../clauses.ts";
import type { Block, Row } from "../dialect.ts";
import type { Child, Keyed } from "../layout.ts";
import type { Session } from "../session.ts";

/** Some values of the object that has this key. */
export interface Values {
  readonly key: Row;
  readonly values: readonly Value[];
}

export async function addValues(session: Session, child: Child, lists: readonly Values[]) {
  await insertDistinct(session, child, pairsOf(child, lists), []);
}

/** Passes over those that are there by the server's rules, and gives their number. */
export async function addMissingValues(session: Session, child: Child, lists: readonly Values[]) {
  const pairs = pairsOf(child, lists);
  const textOf = (pair: Row) =>
    JSON.stringify([anchorOf(child.key, pair), valueOfCell(child.column, pair.at(-1))]);
  const held = await heldAmong(session, child, pairs);
  const present = new Set(held.map(textOf));
  const missing = present.size > 0 ? pairs.filter((pair) => !present.has(textOf(pair))) : pairs;
  return pairs.length - (await insertDistinct(session, child, missing, held));
}

/** Says whether as many rows went as values were named. Others may equal them to the server. */
export async function removeValues(session: Session, child: Child, lists: readonly Values[]) {
  const rows = lists.flatMap(({ key, values }) =>
    values.flatMap((value) => cellIfFits(child.column, value) ?? []).map((cell) => [...key, cell]),
  );
  const columns = [...child.key, child.column];
  return rows.length === (await deleteRows(session, child, { columns, rows }));
}

/** Gives the number of rows that went. */
export async function deleteRows(session: Session, { relation }: Keyed, { columns, rows }: Block) {
  const { dialect } = session;
  let count = 0;
  for (const part of inParts(rows, mostRowsOf(dialect, columns.length))) {
    const statement = dialect.delete(relation.source, dialect.among({ columns, rows: part }));
    count += (await session.run(statement)).count;
  }
  return count;
}

/** Of values that are equal to the server, such as `Ana` and `ana`, adds the first. Gives the count. */
async function insertDistinct(
  session: Session,
  child: Child,
  pairs: readonly Row[],
  held: readonly Row[],
) {
  const lookOf = (pair: Row) => pair.map((cell) => loosely(cell ?? "")).join("\0");
  const looks = new Set(held.map(lookOf));
  const distinct: Row[] = [];
  const alike: Row[] = [];
  for (const pair of pairs) {
    const look = lookOf(pair);
    (looks.has(look) ? alike : distinct).push(pair);
    looks.add(look);
  }
  await insertPairs(session, child, distinct);
  let count = distinct.length;
  for (const pair of alike) {
    if ((await heldAmong(session, child, [pair])).length > 0) continue;
    await insertPairs(session, child, [pair]);
    count++;
  }
  return count;
}

async function heldAmong(session: Session, child: Child, pairs: readonly Row[]): Promise<Row[]> {
  const { dialect } = session;
  const columns = [...child.key, child.column];
  const query = sql`select ${cellsOf(dialect, columns)} from ${child.relation.source} t`;
  const parts = [];
  for (const rows of inParts(pairs, mostRowsOf(dialect, columns.length))) {
    parts.push(await session.rows(sql`${query} where ${dialect.among({ columns, rows })}`));
  }
  return parts.flat();
}

async function insertPairs(
  session: Session,
  { relation, key, column }: Child,
  rows: readonly Row[],
) {
  const insertion = { table: relation.source, columns: [...key, column], rows, returning: [] };
  await session.dialect.insert(session, insertion);
}

function pairsOf({ column }: Child, lists: readonly Values[]): Row[] {
  return lists.flatMap(({ key, values }) =>
    values.map((value) => [...key, cellOf(column, [value])]),
  );
}
