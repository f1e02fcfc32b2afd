import { RejoinError } from "../../model/errors.ts";
import type { Value } from "../../model/values.ts";
import { readLines } from "../file/lines.ts";
import { openFile } from "../file/open-file.ts";
import { withHead } from "../flat/header.ts";
import { MAX_ROW_LENGTH } from "../flat/sheet.ts";
import { hasContent } from "../flat/table.ts";
import { byShape, type Candidate, candidatesIn } from "./candidates.ts";
import { GUARDS } from "./guard.ts";
import { readRows } from "./rows.ts";

/** A number, a date or an address. */
const NO_NAME = /^[\d+][\d ./:-]*$|\w@\w/;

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
  let top: Candidate | undefined;
  const rows: Value[][] = [];
  for await (const batch of await tableIn(path, encoding)) {
    top = batch.top;
    const hasHeader = isHeader(top);
    const header = top.cells.join();
    for (const { cells } of batch.rows) {
      if (cells.length !== top.cells.length || !hasContent(cells)) continue;
      if (!hasHeader || cells.join() !== header) rows.push(cells.map(GUARDS.all.read));
    }
    if (rows.length > mostRows) break;
  }
  if (!top) throw new RejoinError(`${path} has no rows.`);
  const hasHeader = isHeader(top);
  return {
    columns: top.cells.map((cell, index) => (hasHeader ? cell.trim() : `Column${index + 1}`)),
    hasHeader,
    delimiter: top.delimiter,
    rows: rows.slice(0, mostRows),
    isWhole: rows.length <= mostRows,
  };
}

async function tableIn(location: string, encoding: string) {
  const file = await openFile(location);
  const version = await file.version();
  if (version === undefined) throw new RejoinError(`${location} does not exist.`);
  const lines = readLines(file.read(version), {
    location,
    encoding,
    maxLineLength: MAX_ROW_LENGTH,
  });
  return withHead(lines, async function* (head, from) {
    const top = firstRowIn(head);
    if (!top) return;
    const dialect = { location, delimiter: top.delimiter };
    for await (const rows of readRows(from(top.line - 1), top.line, dialect, MAX_ROW_LENGTH)) {
      yield { top, rows };
    }
  });
}

/** The table is the shape that many wide rows have. A title padded to it is mostly empty. */
function firstRowIn(head: readonly string[]): Candidate | undefined {
  const weightOf = (rows: readonly Candidate[]) =>
    rows.length ** 2 * ((rows[0]?.cells.length ?? 1) - 1);
  const filledIn = (row: Candidate) => row.cells.filter(Boolean).length;
  const [rows = []] = byShape(candidatesIn(head)).sort(
    (left, right) => weightOf(right) - weightOf(left),
  );
  const most = Math.max(...rows.map(filledIn));
  return rows.find((row) => filledIn(row) > most / 2);
}

function isHeader({ cells }: Candidate): boolean {
  return !cells.some((cell) => NO_NAME.test(cell));
}
