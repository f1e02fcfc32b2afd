import { sql } from "kysely";
import { sqlSettings } from "../../config/kinds/sql.ts";
import type { Value } from "../../model/values.ts";
import { describeTable } from "./catalogue.ts";
import { valueOfCell } from "./cells.ts";
import { cellsOf } from "./clauses.ts";
import { Database } from "./database.ts";
import type { ColumnType } from "./dialect.ts";
import type { Session } from "./session.ts";
import type { ServerSettings } from "./sign-in.ts";

const MOST_ROWS = 100_000;

export interface TableSurvey {
  readonly columns: readonly { readonly name: string; readonly type: ColumnType }[];
  /** Empty if there is none. */
  readonly primaryKey: readonly string[];
  /** The first rows, each with a value or nothing for every column. */
  readonly rows: readonly (readonly (Value | undefined)[])[];
  /** There are no other rows. */
  readonly isWhole: boolean;
}

/** Looks at a table or view with no topology. */
export async function surveyTable(
  url: string,
  table: string,
  options: Pick<ServerSettings, "password" | "tls" | "caFile"> = {},
): Promise<TableSurvey> {
  const database = new Database({
    ...options,
    url,
    timeout: sqlSettings.shape.timeout.parse(undefined),
  });
  try {
    return await database.within("read", (session) => survey(session, table));
  } finally {
    database.close();
  }
}

async function survey(session: Session, table: string): Promise<TableSurvey> {
  const { source, columns, primaryKey } = await describeTable(session, table);
  const everything = sql`select ${cellsOf(session.dialect, columns)} from ${source} t`;
  const rows = [];
  for await (const page of session.stream(everything)) {
    rows.push(...page);
    if (rows.length > MOST_ROWS) break;
  }
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    primaryKey,
    rows: rows
      .slice(0, MOST_ROWS)
      .map((row) => columns.map((column, index) => valueOfCell(column, row[index]))),
    isWhole: rows.length <= MOST_ROWS,
  };
}
