import { CsvError, type Options, parse } from "csv-parse/sync";
import { RejoinError } from "../../model/errors.ts";
import { countLineEnds, type Lines, lengthOf, placeOf } from "../file/lines.ts";
import { MOST_CELLS } from "../flat/table.ts";

export interface Row {
  /** Without their quotes, and without the spaces outside them. */
  readonly cells: readonly string[];
  readonly line: number;
  readonly lineCount: number;
  /** Exactly as in the file. */
  readonly text: string;
}

export interface Dialect {
  readonly location: string;
  readonly delimiter: string;
}

const OPTIONS: Options = {
  ignore_last_delimiters: MOST_CELLS + 1,
  record_delimiter: ["\r\n", "\n", "\r"],
  trim: true,
  relax_column_count: true,
  relax_quotes: true, // Exports leave a cell such as Robert "Bob" Lee unquoted.
};

/** A batch of rows for each batch of lines. `line` is the number of the first. */
export async function* readRows(batches: Lines, line: number, dialect: Dialect, maxLength: number) {
  let open: readonly string[] = [];
  // An open row is parsed anew with each batch, so batches grow with it.
  for await (const batch of gathered(batches, () => lengthOf(open))) {
    const lines = open.concat(batch);
    const { records, error } = parseRecords(lines.join(""), dialect);
    const rows = locate(records, lines, line, dialect);
    const used = rows.reduce((sum, row) => sum + row.lineCount, 0);
    line += used;
    open = error ? lines.slice(used) : [];
    if (error && error.code !== "CSV_QUOTE_NOT_CLOSED") throw strayQuote(dialect, line);
    if (lengthOf(open) > maxLength)
      throw unclosed(dialect, line, ` within ${maxLength} characters`);
    yield rows;
  }
  if (open.length > 0) throw unclosed(dialect, line);
}

async function* gathered(batches: Lines, leastLength: () => number): Lines {
  let waiting: (readonly string[])[] = [];
  let missing = 0;
  for await (const batch of batches) {
    waiting.push(batch);
    missing -= lengthOf(batch);
    if (missing > 0) continue;
    yield waiting.flat();
    waiting = [];
    missing = leastLength();
  }
  if (waiting.length > 0) yield waiting.flat();
}

/** The records before the first fault, and that fault. */
export function parseRecords(
  text: string,
  { delimiter }: Pick<Dialect, "delimiter">,
  more?: Options,
): { records: string[][]; error?: CsvError } {
  const options = { ...OPTIONS, delimiter, ...more };
  try {
    return { records: parse(text, options) };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const to = Number(error.records);
    return { records: to > 0 ? parse(text, { ...options, to }) : [], error };
  }
}

/** The parser's own `info` and `raw` are slow. A row has one line more than its cells have line ends. */
function locate(records: string[][], lines: readonly string[], first: number, dialect: Dialect) {
  let index = 0;
  return records.map((cells): Row => {
    const line = first + index;
    const start = lines[index] ?? "";
    if (cells.length > MOST_CELLS && start.includes('"')) throw tooWide(dialect, line);
    const lineCount = start.includes('"') ? 1 + countLineEnds(cells.join()) : 1;
    const text = lineCount === 1 ? start : lines.slice(index, index + lineCount).join("");
    if (start.includes('"') && isMisquoted(cells, text, dialect)) throw strayQuote(dialect, line);
    index += lineCount;
    return { cells, line, lineCount, text };
  });
}

/**
 * `relax_quotes` also lets an unclosed quote swallow every row up to the next quote in the file.
 * It then leaves the opening quote in the cell, so only such rows need a strict second look.
 */
function isMisquoted(cells: readonly string[], text: string, dialect: Dialect): boolean {
  if (!cells.some((cell) => cell.startsWith('"'))) return false;
  return parseRecords(text, dialect, { relax_quotes: false }).error !== undefined;
}

function unclosed({ location }: Dialect, line: number, within = ""): RejoinError {
  return new RejoinError(
    `${placeOf(location, line)}: a quote opens and is not closed${within}. Close it, or fetch the file again if it was cut short.`,
  );
}

/** Its later cells were not told apart, so nothing says whether a quote goes on past its line. */
function tooWide({ location }: Dialect, line: number): RejoinError {
  return new RejoinError(
    `${placeOf(location, line)}: the row has more than ${MOST_CELLS} cells. Is this the right file?`,
  );
}

function strayQuote({ location }: Dialect, line: number): RejoinError {
  return new RejoinError(
    `${placeOf(location, line)}: a quote opens and is not closed where its cell ends. Close it, and write any quote inside it twice.`,
  );
}
