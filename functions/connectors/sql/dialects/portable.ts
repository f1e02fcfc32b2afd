import { sql } from "kysely";
import { allOf, at } from "../clauses.ts";
import type { Block, Cell, Column, Dialect, Row, Sql, Update } from "../dialect.ts";

/** Statements about many rows in the SQL that every product has, with a parameter for each cell. */
export function portable(
  parameter: Dialect["parameter"],
  updating: (table: Sql, assignments: Sql) => Sql = (table, set) =>
    sql`update ${table} t set ${set}`,
): Pick<Dialect, "parameter" | "among" | "update" | "mostRows"> {
  const cellAt = (column: Column, row: Row, index: number) => parameter(column, row[index] ?? null);
  const equals = (columns: readonly Column[], row: Row) =>
    allOf(columns.map((column, index) => sql`${at(column)} = ${cellAt(column, row, index)}`));

  function among({ columns, rows }: Block): Sql {
    const [column, ...others] = columns;
    if (column && others.length === 0) {
      return sql`${at(column)} in (${sql.join(rows.map((row) => cellAt(column, row, 0)))})`;
    }
    const choices = rows.map((row) => equals(columns, row));
    return sql`(${sql.join(choices, sql` or `)})`;
  }

  function update({ table, key, columns, rows }: Update): Sql {
    const assignments = columns.map((column, index) => {
      const cases = rows.map(
        (row) => sql`when ${equals(key, row)} then ${cellAt(column, row, key.length + index)}`,
      );
      return sql`${sql.id(column.name)} = case ${sql.join(cases, sql` `)} end`;
    });
    return sql`${updating(table, sql.join(assignments))} where ${among({ columns: key, rows })}`;
  }

  // Each row of an update is tried against every `when`.
  return { parameter, among, update, mostRows: 200 };
}

/** What a driver takes for a cell. */
export function bound({ type }: Column, cell: Cell): Buffer | Cell {
  return type === "bytes" && cell !== null ? Buffer.from(cell, "hex") : cell;
}

/** A property of a driver's error. */
export function detailOf(error: unknown, name: string): unknown {
  return error instanceof Error ? Reflect.get(error, name) : undefined;
}
