import { MssqlQueryCompiler, sql } from "kysely";
import { at, inParts, namesOf } from "../clauses.ts";
import type { Catalogue, Cell, Column, Dialect, Insertion, Row, Sql } from "../dialect.ts";
import { detailOf, portable } from "./portable.ts";
import { connectToSqlServer } from "./sql-server-wire.ts";

const MOST_PARAMETERS = 2000;
const MOST_TUPLES = 1000;

/** Conversions, NULL, constraints, duplicates, deadlocks, truncation and a trigger's rollback. */
const OF_A_CHANGE = new Set<unknown>([
  ...[220, 232, 235, 241, 242, 244, 245, 248, 8114, 8115, 8169],
  ...[515, 547, 550, 2601, 2627, 1205, 2628, 8152, 3609],
]);
const FIRST_USER_ERROR = 50_000;

// Without snapshots, only locks can keep a read from missing a row that moves.
const CONSISTENT = `if exists (select 1 from sys.databases
    where database_id = db_id() and snapshot_isolation_state = 1)
  set transaction isolation level snapshot
else set transaction isolation level serializable`;

const catalogue: Catalogue = {
  tables: (schema, name) => sql`select schema_name(schema_id), name, 1, 0 from sys.objects
    where type in ('U', 'V') and lower(name) = lower(${name})
      and lower(schema_name(schema_id)) ${
        schema ? sql`= lower(${schema})` : sql`in (lower(schema_name()), 'dbo')`
      }`,

  columns: (schema, table) => sql`select name,
      case when is_nullable = 0 and default_object_id <> 0 then 1 else 0 end, 0
    from sys.columns where object_id = ${idOf(schema, table)}`,

  keys: (schema, table) => sql`select i.index_id, col_name(k.object_id, k.column_id),
      cast(i.is_primary_key as int)
    from sys.indexes i
      join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
    where i.object_id = ${idOf(schema, table)} and i.is_unique = 1 and i.has_filter = 0
      and i.is_disabled = 0 and k.key_ordinal > 0
    order by i.index_id, k.key_ordinal`,
};

export const sqlServer: Dialect = {
  connect: connectToSqlServer,
  compiler: new MssqlQueryCompiler(),
  mostParameters: MOST_PARAMETERS,
  begin: {
    read: [CONSISTENT, "begin transaction"],
    dirty: ["set transaction isolation level read uncommitted", "begin transaction"],
    write: ["set transaction isolation level read committed", "begin transaction"],
  },
  catalogue,
  uncommitted: {
    checksum: (columns) => sql`sum(cast(binary_checksum(${sql.join(columns)}) as bigint))`,
  },

  blame(error) {
    const first = error instanceof AggregateError ? error.errors[0] : error;
    if (detailOf(first, "code") === "ELOGIN") return "password";
    const number = detailOf(first, "number");
    return OF_A_CHANGE.has(number) || Number(number) >= FIRST_USER_ERROR ? "change" : "system";
  },

  cell,
  cells(column, expression) {
    const escaped = sql`string_escape(cast(${cell(column, expression)} as nvarchar(max)), 'json')`;
    return sql`'[' + string_agg('"' + ${escaped} + '"', ',') + ']'`;
  },
  ...portable(parameter, (table, set) => sql`update t set ${set} from ${table} t`),
  delete: (table, condition) => sql`delete t from ${table} t where ${condition}`,
  returnsValues: false,

  async insert(session, insertion) {
    const mostRows = Math.min(MOST_TUPLES, MOST_PARAMETERS / insertion.columns.length);
    const made: (readonly Row[])[] = [];
    for (const rows of inParts(insertion.rows, mostRows)) {
      made.push(await session.rows(merge({ ...insertion, rows })));
    }
    return made.flat();
  },
};

/** Only MERGE can say which row got which key, and with a trigger it must say so into a table. */
function merge({ table, columns, rows, returning }: Insertion): Sql {
  const slots = (count: number) => Array.from({ length: count }, (_, n) => sql`c${sql.lit(n)}`);
  const tuples = rows.map((row, place) => {
    const cells = columns.map((column, index) => parameter(column, row[index] ?? null));
    return sql`(${sql.join([sql.lit(place), ...cells])})`;
  });
  const [given, kept] = [slots(columns.length), slots(returning.length)];
  const source = sql`(values ${sql.join(tuples)}) v (${sql.join([sql`n`, ...given])})`;
  const values = sql`(${namesOf(columns)}) values (${sql.join(given.map((slot) => sql`v.${slot}`))})`;
  const insert = sql`when not matched then insert ${columns[0] ? values : sql`default values`}`;
  const statement = sql`merge into ${table} using ${source} on 1 = 0 ${insert}`;
  if (returning.length === 0) return sql`${statement};`;

  const output = returning.map((column) => cell(column, at(column, "inserted")));
  return sql.join(
    [
      sql`declare @made table (n int, ${sql.join(kept.map((slot) => sql`${slot} nvarchar(max)`))})`,
      sql`${statement} output v.n, ${sql.join(output)} into @made`,
      sql`select ${sql.join(kept)} from @made order by n`,
    ],
    sql`; `,
  );
}

function cell({ type, native }: Column, expression: Sql): Sql {
  const styled = (style: number, value = expression) =>
    sql`convert(varchar(max), ${value}, ${sql.lit(style)})`;
  if (type === "date") return styled(23);
  if (type === "timestamp") return styled(121);
  if (type === "instant") {
    return styled(121, sql`cast(switchoffset(${expression}, '+00:00') as datetime2)`);
  }
  if (type === "bytes") return styled(2, sql`cast(${expression} as varbinary(max))`);
  if (type === "uuid") return sql`lower(cast(${expression} as char(36)))`;
  if (native.endsWith("money")) return styled(2);
  if (native === "float" || native === "real") return styled(3);
  const text = sql`cast(${expression} as nvarchar(max))`;
  return native === "char" || native === "nchar" ? sql`rtrim(${text})` : text;
}

/** Every parameter is text. By way of `datetime2`, no language takes its day for its month. */
function parameter({ type, native }: Column, cell: Cell): Sql {
  switch (type) {
    case "bytes":
      return sql`convert(varbinary(max), ${cell}, 2)`;
    case "date":
    case "timestamp":
    case "instant":
      return sql`cast(cast(${cell} as datetime2) as ${sql.raw(native)})`;
    default:
      return sql.val(cell);
  }
}

function idOf(schema: string, table: string): Sql {
  return sql`object_id(quotename(${schema}) + '.' + quotename(${table}))`;
}
