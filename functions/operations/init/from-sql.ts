import { parseDatabaseUrl } from "../../config/kinds/sql-url.ts";
import { surveyTable } from "../../connectors/sql/survey.ts";
import { RejoinError } from "../../model/errors.ts";
import { line, optional, type Proposal, text, variable } from "./draft.ts";
import { proposePeople } from "./people.ts";
import { fromFolder, type InitRequest } from "./request.ts";
import { columnsOf } from "./sample.ts";

const VARIABLE = "SQL_PASSWORD";

export async function proposeFromSql(request: InitRequest): Promise<Proposal> {
  const { from, table, caFile, clearText } = request;
  const parsed = parseDatabaseUrl(from);
  if (typeof parsed === "string") {
    throw new RejoinError(`--from is no file, LDAP URL or SQL URL. For a database, ${parsed}.`);
  }
  if (!table) throw new RejoinError("Say with --table which table or view has the people.");
  const password = parsed.password ?? ((await request.password(VARIABLE)) || undefined);
  const url = Object.assign(new URL(from), { password: "" }).href;
  const login = { password, caFile, tls: clearText ? false : undefined };
  const { columns, rows, primaryKey, isWhole } = await surveyTable(url, table, login);
  const names = columns.map(({ name }) => name);
  const sample = { columns: columnsOf(names, rows), rowCount: rows.length, isWhole, primaryKey };
  const person = proposePeople(sample);
  return {
    connector: "database",
    env: password ? { [VARIABLE]: password } : {},
    settings: [
      line("kind", "sql"),
      line("url", text(url)),
      ...(password ? [line("password", variable(VARIABLE))] : []),
      ...optional("caFile", caFile && fromFolder(request, caFile)),
      ...(clearText ? [line("tls", "false", "everything travels in clear text")] : []),
    ],
    types: [{ ...person, rules: [line("table", text(table)), ...person.rules] }],
  };
}
