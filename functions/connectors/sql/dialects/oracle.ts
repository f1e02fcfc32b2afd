import { DefaultQueryCompiler, sql } from "kysely";
import { inParts, namesOf } from "../clauses.ts";
import type { Catalogue, Cell, Column, Dialect, Insertion, Row, Sql } from "../dialect.ts";
import { connectToOracle, RETURNED } from "./oracle-wire.ts";
import { bound, detailOf, portable } from "./portable.ts";

const MOST_PARAMETERS = 30_000;
const INSERTS_IN_A_BLOCK = 100;
const TIME = sql.lit("YYYY-MM-DD HH24:MI:SS.FF9");

const WRONG_PASSWORD = 1017;
/** Duplicates, deadlocks, NULL, sizes, conversions and constraints. */
const OF_A_CHANGE = new Set([
  ...[1, 60, 1400, 1402, 1407, 1426, 1438, 1461, 12899, 1722, 1841, 6502],
  ...[2091, 2290, 2291, 2292],
]);
const [FIRST_USER_ERROR, LAST_USER_ERROR] = [20_000, 20_999];

class OracleQueryCompiler extends DefaultQueryCompiler {
  protected override getCurrentParameterPlaceholder(): string {
    return `:${this.numParameters}`;
  }
}

const catalogue: Catalogue = {
  tables: (schema, name) => sql`select distinct owner, object_name, 1, 0 from all_objects
    where object_type in ('TABLE', 'VIEW') and upper(object_name) = upper(${name})
      and upper(owner) = upper(${schema ?? sql`sys_context('USERENV', 'CURRENT_SCHEMA')`})`,

  // Empty text is NULL here, so it cannot stand in for it.
  columns: () => sql`select null, 0, 0 from dual where 1 = 0`,

  keys: (schema, table) => sql`select k.constraint_name, c.column_name,
      case k.constraint_type when 'P' then 1 else 0 end
    from all_constraints k
      join all_cons_columns c on c.owner = k.owner and c.constraint_name = k.constraint_name
    where k.owner = ${schema} and k.table_name = ${table}
      and k.constraint_type in ('P', 'U') and k.status = 'ENABLED'
    order by k.constraint_name, c.position`,
};

export const oracle: Dialect = {
  connect: connectToOracle,
  compiler: new OracleQueryCompiler(),
  mostParameters: MOST_PARAMETERS,
  begin: { read: ["set transaction read only"], write: ["set transaction read write"] },
  catalogue,
  uncommitted: { transactions: sql`select rawtohex(xid) from gv$transaction` },

  blame(error) {
    const number = Number(detailOf(error, "errorNum"));
    if (number === WRONG_PASSWORD) return "password";
    const isFromTrigger = number >= FIRST_USER_ERROR && number <= LAST_USER_ERROR;
    return isFromTrigger || OF_A_CHANGE.has(number) ? "change" : "system";
  },

  cell,
  cells: (column, expression) =>
    sql`json_arrayagg(${cell(column, expression)} null on null returning clob)`,
  ...portable(parameter),
  delete: (table, condition) => sql`delete from ${table} t where ${condition}`,
  returnsValues: false,

  async insert(session, insertion) {
    const width = insertion.returning.length;
    const mostRows = Math.min(
      INSERTS_IN_A_BLOCK,
      MOST_PARAMETERS / (insertion.columns.length + width),
    );
    const made: Row[] = [];
    for (const rows of inParts(insertion.rows, mostRows)) {
      // An insert of many rows can return nothing, so one block holds an insert for each.
      const inserts = rows.map((row) => sql`${insertOf(insertion, row)}; `);
      const [cells = []] = await session.rows(sql`begin ${sql.join(inserts, sql``)}end;`);
      made.push(...rows.map((_, index) => cells.slice(index * width, (index + 1) * width)));
    }
    return made;
  },
};

function insertOf({ table, columns, returning }: Insertion, row: Row): Sql {
  const cells = columns.map((column, index) => parameter(column, row[index] ?? null));
  const values = columns[0]
    ? sql`(${namesOf(columns)}) values (${sql.join(cells)})`
    : sql`(${namesOf(returning.slice(0, 1))}) values (default)`;
  if (returning.length === 0) return sql`insert into ${table} ${values}`;
  const key = sql.join(returning.map((column) => cell(column, sql.id(column.name))));
  const into = sql.join(returning.map(() => RETURNED));
  return sql`insert into ${table} ${values} returning ${key} into ${into}`;
}

function cell({ type, native }: Column, expression: Sql): Sql {
  if (native === "DATE") {
    // It holds a time too, which is shown unless it is midnight.
    return sql`replace(to_char(${expression}, 'YYYY-MM-DD HH24:MI:SS'), ' 00:00:00')`;
  }
  if (type === "timestamp") return sql`to_char(${expression}, ${TIME})`;
  if (type === "instant") return sql`to_char(sys_extract_utc(${expression}), ${TIME})`;
  if (type === "decimal") {
    return sql`regexp_replace(to_char(${expression}, 'TM9'), '^(-?)\\.', '\\10.')`;
  }
  if (type === "boolean") return sql`lower(to_char(${expression}))`;
  if (native === "RAW") return sql`rawtohex(${expression})`;
  if (native === "CHAR" || native === "NCHAR") return sql`rtrim(${expression})`;
  return type === "other" ? sql`to_char(${expression})` : expression;
}

function parameter(column: Column, cell: Cell): Sql {
  const { type, native } = column;
  const time = sql`to_timestamp(${cell}, ${TIME})`;
  if (type === "instant") return sql`from_tz(${time}, '+00:00')`;
  if (type === "timestamp") return native === "DATE" ? sql`cast(${time} as date)` : time;
  if (type === "decimal") return sql`to_number(${cell})`;
  // Only as CHAR does a parameter compare with a padded column.
  if (native === "CHAR") return sql`cast(${cell} as char(${sql.lit(cell?.length || 1)} char))`;
  return native === "RAW" ? sql`hextoraw(${cell})` : sql.val(bound(column, cell));
}
