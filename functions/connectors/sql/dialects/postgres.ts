import { PostgresQueryCompiler, sql } from "kysely";
import { allOf, at, cellsOf, inParts, namesOf } from "../clauses.ts";
import type { Block, Catalogue, Column, Dialect, Row, Sql } from "../dialect.ts";
import { detailOf } from "./portable.ts";
import { connectToPostgres } from "./postgres-wire.ts";

const MOST_ROWS = 5000;

// For one transaction only, which suits a pooler. The time zone stays, for defaults and triggers.
const SPELLING =
  "set local datestyle = iso; set local intervalstyle = iso_8601; set local extra_float_digits = 3";

/** The classes of SQLSTATE that no other values would mend. */
const OF_THE_SYSTEM = /^(08|0A|25|28|3D|3F|42|53|55|57|58|XX)/;

// Rejoin's own transactions count only once they write. Workers such as autovacuum have no user.
const OPEN_TRANSACTIONS = sql`select l.virtualxid
  from pg_locks l join pg_stat_activity a on a.pid = l.pid
  where l.locktype = 'virtualxid' and l.granted and l.pid <> pg_backend_pid()
    and a.datname = current_database() and a.usesysid is not null
    and (a.application_name <> 'rejoin' or a.backend_xid is not null)`;

const catalogue: Catalogue = {
  tables: (schema, name) => sql`select n.nspname, c.relname, 1,
      (c.relkind = 'r' and not c.relhasrules and not exists
        (select from pg_trigger where tgrelid = c.oid and not tgisinternal))::int
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm', 'f') and lower(c.relname) = lower(${name})
      and ${schema ? sql`lower(n.nspname) = lower(${schema})` : sql`pg_table_is_visible(c.oid)`}`,

  columns: (schema, table) => sql`select attname, (attnotnull and atthasdef)::int, 0
    from pg_attribute where attrelid = ${oidOf(schema, table)} and attnum > 0`,

  keys: (schema, table) => sql`select i.indexrelid, a.attname, i.indisprimary::int
    from pg_index i cross join unnest(i.indkey) with ordinality k (attnum, place)
      join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.attnum
    where i.indrelid = ${oidOf(schema, table)} and i.indisunique and i.indisvalid
      and i.indpred is null and i.indexprs is null and k.place <= i.indnkeyatts
    order by i.indexrelid, k.place`,
};

export const postgres: Dialect = {
  connect: connectToPostgres,
  compiler: new PostgresQueryCompiler(),
  mostParameters: Number.POSITIVE_INFINITY,
  mostRows: MOST_ROWS,
  begin: {
    read: [`begin isolation level repeatable read read only; ${SPELLING}`],
    write: [`begin isolation level read committed; ${SPELLING}`],
  },
  catalogue,
  uncommitted: { transactions: OPEN_TRANSACTIONS },
  returnsValues: true,

  blame(error) {
    const code = detailOf(error, "code");
    if (!detailOf(error, "severity") || typeof code !== "string") return "system";
    if (code === "28P01") return "password";
    const isRowPolicy = detailOf(error, "routine") === "ExecWithCheckOptions";
    return OF_THE_SYSTEM.test(code) && !isRowPolicy ? "system" : "change";
  },

  cell,
  cells: (column, expression) => sql`json_agg(${cell(column, expression)})::text`,
  parameter: (column, cell) => typed(column, sql`${cell}::text`),

  among: (block) =>
    sql`(${sql.join(block.columns.map((column) => at(column)))}) in (${selectOf(block)})`,

  update({ table, key, columns, rows }) {
    const all = [...key, ...columns];
    const set = columns.map(
      (column, index) => sql`${sql.id(column.name)} = ${given(column, key.length + index)}`,
    );
    const keys = key.map((column, index) => sql`${at(column)} = ${given(column, index)}`);
    const from = unnested({ columns: all, rows });
    return sql`update ${table} t set ${sql.join(set)} from ${from} where ${allOf(keys)}`;
  },

  delete: (table, condition) => sql`delete from ${table} t where ${condition}`,

  async insert(session, { table, columns, rows, returning }) {
    const names = columns.length > 0 ? sql` (${namesOf(columns)})` : sql``;
    const tail = returning.length > 0 ? sql` returning ${cellsOf(postgres, returning)}` : sql``;
    const made: (readonly Row[])[] = [];
    for (const part of inParts(rows, MOST_ROWS)) {
      const select = selectOf({ columns, rows: part });
      made.push(await session.rows(sql`insert into ${table} as t${names} ${select}${tail}`));
    }
    return made.flat();
  },
};

function cell({ type }: Column, expression: Sql): Sql {
  if (type === "bytes") return sql`encode(${expression}, 'hex')`;
  return type === "instant"
    ? sql`(${expression} at time zone 'UTC')::text`
    : sql`${expression}::text`;
}

function typed({ type, native }: Column, text: Sql): Sql {
  if (type === "bytes") return sql`decode(${text}, 'hex')`;
  if (type === "instant") return sql`(${text}::timestamp at time zone 'UTC')`;
  return sql`${text}::${sql.raw(type === "integer" ? "bigint" : native)}`;
}

function selectOf(block: Block): Sql {
  if (block.columns.length === 0) return sql`select from generate_series(1, ${block.rows.length})`;
  return sql`select ${sql.join(block.columns.map(given))} from ${unnested(block)}`;
}

/** Each column travels as one array, so a statement's text does not grow with its rows. */
function unnested({ columns, rows }: Block): Sql {
  const arrays = columns.map((_, index) => sql`${rows.map((row) => row[index])}::text[]`);
  const names = columns.map((_, index) => sql`c${sql.lit(index)}`);
  return sql`unnest(${sql.join(arrays)}) v (${sql.join(names)})`;
}

function given(column: Column, index: number): Sql {
  return typed(column, sql`v.c${sql.lit(index)}`);
}

function oidOf(schema: string, table: string): Sql {
  return sql`format('%I.%I', ${schema}::text, ${table}::text)::regclass`;
}
