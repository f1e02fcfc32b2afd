import { sql } from "kysely";
import { fold, type Value } from "../../../model/values.ts";
import { anchorOf } from "../anchors.ts";
import { cellIfFits, cellOf, valueOfCell } from "../cells.ts";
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
  await insertPairs(session, child, pairsOf(child, lists));
}

/** Passes over those that are there by the server's rules, and gives their number. */
export async function addMissingValues(session: Session, child: Child, lists: readonly Values[]) {
  const { dialect } = session;
  const columns = [...child.key, child.column];
  const pairs = pairsOf(child, lists);
  const textOf = (pair: Row) =>
    JSON.stringify([anchorOf(child.key, pair), valueOfCell(child.column, pair.at(-1))].map(folded));
  const present = new Set<string>();
  for (const rows of inParts(pairs, mostRowsOf(dialect, columns.length))) {
    const query = sql`select ${cellsOf(dialect, columns)} from ${child.relation.source} t`;
    const found = await session.rows(sql`${query} where ${dialect.among({ columns, rows })}`);
    for (const pair of found) present.add(textOf(pair));
  }
  const missing = present.size > 0 ? pairs.filter((pair) => !present.has(textOf(pair))) : pairs;
  await insertPairs(session, child, missing);
  return pairs.length - missing.length;
}

/** Gives the number of those that were not there. */
export async function removeValues(session: Session, child: Child, lists: readonly Values[]) {
  const rows = lists.flatMap(({ key, values }) =>
    values.flatMap((value) => cellIfFits(child.column, value) ?? []).map((cell) => [...key, cell]),
  );
  const columns = [...child.key, child.column];
  return Math.max(0, rows.length - (await deleteRows(session, child, { columns, rows })));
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

function folded(text = ""): string {
  return fold(text);
}
