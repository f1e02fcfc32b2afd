import { MysqlQueryCompiler, sql } from "kysely";
import type { Catalogue, Cell, Column, Dialect, Sql } from "../dialect.ts";
import { insertAndFindKeys, insertReturning } from "./mysql-insert.ts";
import { connectToMysql } from "./mysql-wire.ts";
import { bound, detailOf, portable } from "./portable.ts";

const ACCESS_DENIED = 1045;
/** The classes of SQLSTATE that no other values would mend, and such errors that have no class. */
const OF_THE_SYSTEM = /^(08|0A|25|28|3D|42|70)/;
const [DISK_FULL, TABLE_FULL, LOCK_TIMEOUT, NOT_UPDATABLE, READ_ONLY] = [
  1021, 1114, 1205, 1288, 1290,
];
const SYSTEM_ERRORS: unknown[] = [DISK_FULL, TABLE_FULL, LOCK_TIMEOUT, NOT_UPDATABLE, READ_ONLY];

// A TIMESTAMP compares in the session's zone, where an hour may come twice. A write keeps the
// server's zone, for defaults and triggers.
const reading = (level: string) => [
  "set time_zone = '+00:00'",
  `set transaction isolation level ${level}`,
  "start transaction read only",
];

const catalogue: Catalogue = {
  tables: (schema, name) => sql`select cast(t.table_schema as char), cast(t.table_name as char),
      coalesce(e.transactions, 'YES') = 'YES', 0
    from information_schema.tables t left join information_schema.engines e on e.engine = t.engine
    where lower(t.table_schema) = lower(${schema ?? sql`database()`})
      and lower(t.table_name) = lower(${name})`,

  columns: (schema, table) => sql`select column_name,
      is_nullable = 'NO' and column_default is not null, extra like '%auto_increment%'
    from information_schema.columns where table_schema = ${schema} and table_name = ${table}`,

  keys: (schema, table) => sql`select index_name, column_name, index_name = 'PRIMARY'
    from information_schema.statistics
    where table_schema = ${schema} and table_name = ${table} and non_unique = 0
    order by index_name, seq_in_index`,
};

export const mysql: Dialect = {
  connect: connectToMysql,
  compiler: new MysqlQueryCompiler(),
  mostParameters: 65_535,
  begin: {
    read: reading("repeatable read"),
    dirty: reading("read uncommitted"),
    write: [
      "set time_zone = default",
      "set transaction isolation level repeatable read",
      "start transaction",
    ],
  },
  catalogue,
  uncommitted: {
    checksum: (columns) =>
      sql`sum(crc32(concat(${sql.join(columns.map((column) => sql`coalesce(md5(${column}), '')`))})))`,
  },

  blame(error) {
    const [state, number] = [detailOf(error, "sqlState"), detailOf(error, "errno")];
    if (number === ACCESS_DENIED) return "password";
    if (typeof state !== "string" || state === "" || detailOf(error, "fatal")) return "system";
    return OF_THE_SYSTEM.test(state) || SYSTEM_ERRORS.includes(number) ? "system" : "change";
  },

  cell,
  cells(column, expression) {
    const text = column.type === "bytes" ? sql`hex(${expression})` : cell(column, expression);
    return sql`concat('[', group_concat(json_quote(cast(${text} as char))), ']')`;
  },
  ...portable(parameter),
  delete: (table, condition) => sql`delete t from ${table} t where ${condition}`,
  insert: insertAndFindKeys,
  returnsValues: false,
};

export const mariadb: Dialect = { ...mysql, insert: insertReturning, returnsValues: true };

function cell({ type, native }: Column, expression: Sql): Sql {
  if (type === "text" || type === "bytes") return expression;
  if (native === "bit") return sql`cast(${expression} + 0 as char)`;
  if (type !== "instant") return sql`cast(${expression} as char)`;
  const seconds = sql`nullif(unix_timestamp(${expression}), 0)`;
  return sql`cast(cast('1970-01-01' as datetime(6)) + interval ${seconds} second as char)`;
}

/** Text would compare with a number as a float, which cannot tell large keys apart. */
function parameter(column: Column, cell: Cell): Sql {
  const value = sql.val(bound(column, cell));
  switch (column.type) {
    case "integer":
    case "boolean":
      return sql`cast(${value} as decimal(65))`;
    case "decimal":
      return sql`cast(${value} as ${sql.raw(column.native)})`;
    case "instant":
      return sql`convert_tz(${value}, '+00:00', @@session.time_zone)`;
    default:
      return value;
  }
}
