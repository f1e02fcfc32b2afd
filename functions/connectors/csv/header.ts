import type { CsvSettings } from "../../config/kinds/csv.ts";
import { RejoinError } from "../../model/errors.ts";
import { type Edit, END } from "../file/edits.ts";
import {
  type Header,
  headerIn,
  likeliestHeader,
  MAX_HEADER_LINE,
  namesAllColumns,
  statedHeader,
} from "../flat/header.ts";
import type { Sheet } from "../flat/sheet.ts";
import { announcedDelimiter, byShape, type Candidate, candidatesIn } from "./candidates.ts";
import { quoteCell } from "./cells.ts";

const IF_NO_HEADER = " If the file has no header, name its `columns`.";

/** What the top of a file says about the rest. */
export interface Top {
  readonly header: Header;
  readonly delimiter: string;
  /** The line on which the table starts. */
  readonly line: number;
  /** The header that a blank file lacks. */
  readonly opening?: readonly Edit[];
}

export function topOf(head: readonly string[], sheet: Sheet, settings: CsvSettings): Top {
  const { columns } = settings;
  const best = likeliestHeader(candidatesIn(head, settings.delimiter), sheet);
  // A header in the file counts for more than `columns`, whose order it may not have.
  if (best && (!columns || namesAllColumns(best, sheet))) {
    return {
      header: headerIn(best, sheet, IF_NO_HEADER),
      delimiter: best.delimiter,
      line: best.line,
    };
  }
  const announced = announcedDelimiter(head);
  const delimiter = settings.delimiter ?? announced ?? ",";
  const line = announced ? 2 : 1;
  if (columns) {
    const candidates = [...candidatesIn(head, settings.delimiter)];
    const found = best && delimiterGiving(columns.length, candidates, sheet);
    return { header: statedHeader(columns, sheet), delimiter: found ?? delimiter, line };
  }
  if (head.length > MAX_HEADER_LINE) {
    throw new RejoinError(
      `${sheet.location} has no header in its first ${MAX_HEADER_LINE} lines. Remove the empty rows at its top.`,
    );
  }
  const names = [...sheet.labels.values()];
  const insert = [names.map((name) => quoteCell(name, delimiter)).join(delimiter)];
  const hasTitles = announced !== undefined || settings.skipLines !== undefined;
  const edit = hasTitles ? { line: END, remove: 0, insert } : { line, remove: head.length, insert };
  return { header: statedHeader(names, sheet), delimiter, line, opening: [edit] };
}

/** The delimiter under which most rows have this many cells. */
function delimiterGiving(width: number, candidates: readonly Candidate[], sheet: Sheet): string {
  const [best = [], rival = []] = byShape(candidates.filter(({ cells }) => cells.length === width));
  const [first] = best;
  if (!first) {
    throw new RejoinError(
      `${sheet.location} has no row of ${width} cells at its top. Name every column under \`columns\`, or set \`delimiter\`.`,
    );
  }
  if (width === 1 || rival.length < best.length) return first.delimiter;
  const both = [first, rival[0]].map((row) => JSON.stringify(row?.delimiter)).join(" and by ");
  throw new RejoinError(
    `${sheet.location} splits into ${width} columns both by ${both}. Set \`delimiter\`.`,
  );
}
