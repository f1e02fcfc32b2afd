import { RejoinError } from "../../model/errors.ts";
import type { Value } from "../../model/values.ts";
import { readLines } from "../file/lines.ts";
import { openFile } from "../file/open-file.ts";
import { readCell } from "./cells.ts";
import { MAX_ROW_LENGTH, parseRecords, readRows } from "./rows.ts";

/** What a CSV file shows with no topology to go by. */
export interface CsvSurvey {
  /** As the header spells them, trimmed, so one may be empty. With no header: Column1, Column2, … */
  readonly columns: readonly string[];
  /** If not, the topology must name the `columns`. */
  readonly hasHeader: boolean;
  readonly delimiter: string;
  /** A value for each column, empty where there is none. Rows of another width are left out. */
  readonly rows: readonly (readonly Value[])[];
  /** False if the file has more rows than these. */
  readonly isWhole: boolean;
}

export async function surveyCsv(
  path: string,
  encoding = "utf-8",
  mostRows = 100_000,
): Promise<CsvSurvey> {
  const file = await openFile(path);
  const version = await file.version();
  if (version === undefined) throw new RejoinError(`${path} does not exist.`);
  const lines = () =>
    readLines(file.read(version), { location: path, encoding, maxLineLength: MAX_ROW_LENGTH });
  let head: readonly string[] = [];
  for await (head of lines()) break;
  const widthUnder = (delimiter: string) =>
    parseRecords(head.slice(0, 100).join(""), { location: path, delimiter }).records.flat().length;
  const [delimiter = ","] = [",", ";", "\t", "|"].sort(
    (left, right) => widthUnder(right) - widthUnder(left),
  );
  const all: Value[][] = [];
  for await (const rows of readRows(lines(), 1, { location: path, delimiter }, MAX_ROW_LENGTH)) {
    for (const { cells } of rows)
      if (cells.some(Boolean)) all.push(cells.map((cell) => readCell(cell)));
    if (all.length > mostRows) break;
  }
  const [columns = [], ...rest] = all;
  const rows = rest.filter((cells) => cells.length === columns.length);
  return { columns, hasHeader: true, delimiter, rows, isWhole: all.length <= mostRows };
}
