import { sql } from "kysely";
import { allOf, at, cellsOf } from "./clauses.ts";
import type { Column, Dialect, Sql } from "./dialect.ts";
import type { Child, Layout } from "./layout.ts";

/** The columns that a row of `selectObjects` starts with. A count and a list follow for each child. */
export function columnsRead({ key, fields, clock }: Layout): Column[] {
  return [...new Set([...key, ...fields.map(({ column }) => column), ...(clock ? [clock] : [])])];
}

/** One row for each object, with its child tables gathered in, and so all as of one moment. */
export function selectObjects(dialect: Dialect, layout: Layout, condition?: Sql): Sql {
  const lists = layout.children.map((child, index) => {
    const alias = sql.raw(`c${index}`);
    const keys = layout.key.map((column, part) => sql`${alias}.k${sql.lit(part)} = ${at(column)}`);
    const gathered = gather(dialect, layout, child, condition);
    return {
      cells: sql`${alias}.n, ${alias}.cells`,
      join: sql` left join (${gathered}) ${alias} on ${allOf(keys)}`,
    };
  });
  const cells = [cellsOf(dialect, columnsRead(layout)), ...lists.map((list) => list.cells)];
  const joins = lists.map(({ join }) => join);
  const from = sql.join([sql`${layout.relation.source} t`, ...joins], sql``);
  return sql`select ${sql.join(cells)} from ${from}${condition ? sql` where ${condition}` : sql``}`;
}

function gather(dialect: Dialect, parent: Layout, child: Child, condition?: Sql): Sql {
  const key = child.key.map((column) => at(column, "c"));
  const named = key.map((column, part) => sql`${column} as k${sql.lit(part)}`);
  const value = at(child.column, "c");
  const list = sql`${dialect.cells(child.column, value)} as cells`;
  const from = [sql`${child.relation.source} c`];
  const conditions: Sql[] = [sql`${value} is not null`];
  if (condition) {
    const keys = parent.key.map((column, part) => sql`${at(column)} = ${key[part]}`);
    from.push(sql`join ${parent.relation.source} t on ${allOf(keys)}`);
    conditions.push(condition);
  }
  const selected = sql`${sql.join(named)}, count(*) as n, ${list}`;
  const rows = sql`${sql.join(from, sql` `)} where ${allOf(conditions)}`;
  return sql`select ${selected} from ${rows} group by ${sql.join(key)}`;
}
