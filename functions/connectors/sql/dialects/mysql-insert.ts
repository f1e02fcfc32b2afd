import { sql } from "kysely";
import { ObjectError } from "../../../model/errors.ts";
import { allOf, at, cellsOf, inParts, namesOf } from "../clauses.ts";
import type { ColumnType, Insertion, Result, Row, Sql } from "../dialect.ts";
import type { Session } from "../session.ts";
import { bound } from "./portable.ts";

const MOST_ROWS = 1000;
const COMPARABLE: readonly ColumnType[] = ["text", "integer", "boolean", "date", "bytes"];

/** MariaDB gives the new rows back. */
export async function insertReturning(session: Session, insertion: Insertion) {
  const { returning } = insertion;
  const cells = returning.map((column) => session.dialect.cell(column, sql.id(column.name)));
  const tail = cells.length > 0 ? sql` returning ${sql.join(cells)}` : sql``;
  return (await insertAll(session, insertion, tail)).flatMap(({ rows }) => rows);
}

/** MySQL does not, so a key is what was sent, or is counted from the first, or has to be sought. */
export async function insertAndFindKeys(session: Session, insertion: Insertion) {
  const { columns, rows, returning } = insertion;
  const generated = returning.filter((column) => !columns.includes(column));
  if (generated.some(({ autoIncrements }) => !autoIncrements)) return oneByOne(session, insertion);

  const results = await insertAll(session, insertion, sql``);
  const numbers = generated.length > 0 ? await numbersGiven(session, results) : [];
  const places = returning.map((column) => columns.indexOf(column));
  return rows.map((row, index) =>
    places.map((place) => (place === -1 ? numbers[index] : row[place]) ?? null),
  );
}

/** InnoDB reserves all the numbers for a statement at once, when it knows how many rows come. */
async function numbersGiven(session: Session, results: readonly Result[]): Promise<string[]> {
  const [increment] = await session.rows(sql`select @@auto_increment_increment`);
  const step = BigInt(increment?.[0] ?? 1);
  return results.flatMap(({ insertId = "0", count }) =>
    Array.from({ length: count }, (_, index) => String(BigInt(insertId) + BigInt(index) * step)),
  );
}

/** In a snapshot, the one row that newly has the values that were sent is ours. */
async function oneByOne(session: Session, insertion: Insertion): Promise<Row[]> {
  const { dialect } = session;
  const { table, columns, returning } = insertion;
  const keys = [];
  for (const row of insertion.rows) {
    const alike = columns.flatMap((column, index) =>
      COMPARABLE.includes(column.type)
        ? sql`${at(column)} <=> ${dialect.parameter(column, row[index] ?? null)}`
        : [],
    );
    const twins = sql`select ${cellsOf(dialect, returning)} from ${table} t where ${allOf(alike)}`;
    const before = new Set((await session.rows(twins)).map((key) => JSON.stringify(key)));
    await insertAll(session, { ...insertion, rows: [row] }, sql``);
    const key = (await session.rows(twins)).find((key) => !before.has(JSON.stringify(key)));
    if (!key) throw new ObjectError("the new row's key cannot be told; export the anchor");
    keys.push(key);
  }
  return keys;
}

/** One row is compiled and repeated, which takes a fraction of the time to build them all. */
async function insertAll(session: Session, { table, columns, rows }: Insertion, tail: Sql) {
  const { dialect } = session;
  const blanks = columns.map((column) => dialect.parameter(column, null));
  const tuple = session.compile(sql`(${sql.join(blanks)})`).sql;
  const results = [];
  for (const part of inParts(rows, Math.min(MOST_ROWS, dialect.mostParameters / columns.length))) {
    const tuples = sql.raw(Array(part.length).fill(tuple).join(", "));
    const text = sql`insert into ${table} (${namesOf(columns)}) values ${tuples}${tail}`;
    const parameters = [];
    for (const row of part) {
      let index = 0;
      for (const column of columns) parameters.push(bound(column, row[index++] ?? null));
    }
    results.push(await session.run({ sql: session.compile(text).sql, parameters }));
  }
  return results;
}
