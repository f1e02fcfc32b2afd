import { sql } from "kysely";
import type { Column, Dialect, Row, Sql } from "./dialect.ts";

// A statement has to fit in one packet, of which MySQL may allow as little as 4 MB.
const MOST_CHARACTERS = 1_000_000;

/** The relation that a statement is about goes by the name `t`. */
export function at({ name }: Column, alias = "t"): Sql {
  return sql`${sql.raw(alias)}.${sql.id(name)}`;
}

export function namesOf(columns: readonly Column[]): Sql {
  return sql.join(columns.map(({ name }) => sql.id(name)));
}

export function cellsOf(dialect: Dialect, columns: readonly Column[]): Sql {
  return sql.join(columns.map((column) => dialect.cell(column, at(column))));
}

export function allOf(conditions: readonly Sql[]): Sql {
  return conditions.length > 0 ? sql.join(conditions, sql` and `) : sql`1 = 1`;
}

/** Splits rows into as many as one statement can hold. */
export function* inParts(rows: readonly Row[], mostRows: number): Generator<readonly Row[]> {
  let [start, end, characters] = [0, 0, 0];
  for (const row of rows) {
    let size = 0;
    for (const cell of row) size += cell?.length ?? 0;
    if (
      end > start &&
      (end - start >= Math.floor(mostRows) || characters + size > MOST_CHARACTERS)
    ) {
      yield rows.slice(start, end);
      [start, characters] = [end, 0];
    }
    characters += size;
    end++;
  }
  if (end > start) yield rows.slice(start);
}

/** How many rows `among` or `update` may hold, if each takes so many parameters. */
export function mostRowsOf({ mostRows, mostParameters }: Dialect, parameters: number): number {
  return Math.min(mostRows, mostParameters / parameters);
}
