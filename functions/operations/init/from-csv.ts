import { surveyCsv } from "../../connectors/csv/survey.ts";
import { line, list, optional, type Proposal, text } from "./draft.ts";
import { proposePeople } from "./people.ts";
import { fromFolder, type InitRequest } from "./request.ts";
import { columnsOf } from "./sample.ts";

export async function proposeFromCsv(request: InitRequest): Promise<Proposal> {
  const { from, encoding } = request;
  const { columns, hasHeader, rows, isWhole } = await surveyCsv(from, encoding);
  return {
    connector: "hr",
    env: {},
    settings: [
      line("kind", "csv"),
      line("path", text(fromFolder(request, from))),
      ...optional("encoding", encoding),
      ...(hasHeader ? [] : [line("columns", list(columns), "the file has no header")]),
    ],
    types: [proposePeople({ columns: columnsOf(columns, rows), rowCount: rows.length, isWhole })],
  };
}
