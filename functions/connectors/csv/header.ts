import { likelyMeant } from "../../config/nearest.ts";
import { RejoinError } from "../../model/errors.ts";
import { fold } from "../../model/values.ts";
import { placeOf } from "../file/lines.ts";
import { type Dialect, parseRecords } from "./rows.ts";

/** What the topology expects of a file. */
export interface Sheet {
  readonly location: string;
  readonly type: string;
  readonly anchor: string;
  /** The spelling of every column that is needed, by attribute, with the anchor first. */
  readonly labels: ReadonlyMap<string, string>;
  /** By attribute, for the columns that hold several values. */
  readonly separators: ReadonlyMap<string, string>;
  /** In characters. It bounds memory when a quote is never closed. */
  readonly maxRowLength: number;
}

export interface Header extends Dialect {
  readonly line: number;
  readonly cells: readonly string[];
  /** The place of each needed column, by attribute. */
  readonly columns: ReadonlyMap<string, number>;
}

type Candidate = Omit<Header, "columns">;

export const MAX_HEADER_LINE = 100;

/** So much of a line tells whether it is the header. The row of a large group is far longer. */
const MAX_HEADER_LENGTH = 100_000;
const DELIMITERS = [",", ";", "\t", "|"];
const EXCEL_DELIMITER_LINE = /^"?sep=([^"\r\n])"?\s*$/i;
const HAS_CONTENT = /[^\s,;|"]/;

/**
 * The header is the row that, under any delimiter, names the anchor and most other needed columns.
 * Lines with no content have none.
 */
export function findHeader(lines: readonly string[], sheet: Sheet): Header | undefined {
  const needed = [...sheet.labels.keys()].map(nameKey);
  const starts = lines.slice(0, MAX_HEADER_LINE).map((line) => line.slice(0, MAX_HEADER_LENGTH));
  const scored = candidatesIn(starts, sheet.location).map((candidate) => {
    const names = candidate.cells.map(nameKey);
    const found = needed.filter((name) => names.includes(name)).length;
    const score = found + (names.includes(nameKey(sheet.anchor)) ? needed.length : 0);
    // Where no row names any column, the widest is the one to suggest names from.
    return { candidate, score, width: found === 0 ? names.filter(Boolean).length : 0 };
  });
  const [best] = scored.sort((left, right) => right.score - left.score || right.width - left.width);
  return best && withColumns(best.candidate, sheet);
}

/** The header of a file that we create. */
export function newHeader(sheet: Sheet): Header {
  const { location, labels } = sheet;
  return withColumns({ location, delimiter: ",", line: 1, cells: [...labels.values()] }, sheet);
}

function candidatesIn(lines: readonly string[], location: string): Candidate[] {
  const stated = EXCEL_DELIMITER_LINE.exec(lines[0] ?? "")?.[1];
  return lines.flatMap((text, index) => {
    if (!HAS_CONTENT.test(text) || (stated && index === 0)) return [];
    const rest = lines.slice(index).join("");
    return (stated ? [stated] : DELIMITERS).map((delimiter) => {
      const dialect = { location, delimiter };
      const [cells = [text]] = parseRecords(rest, dialect, { to: 1 }).records;
      return { ...dialect, line: index + 1, cells };
    });
  });
}

function withColumns(candidate: Candidate, sheet: Sheet): Header {
  const names = candidate.cells.map(nameKey);
  const columns = new Map<string, number>();
  const place = placeOf(candidate.location, candidate.line);
  for (const [attribute, label] of sheet.labels) {
    const index = names.indexOf(nameKey(attribute));
    if (index === -1) {
      // The row may be a person's, and this message is logged, so only a near miss is quoted.
      const meant = likelyMeant(
        label,
        candidate.cells.map((cell) => cell.trim()),
      );
      const hint = meant === undefined ? "" : `; the nearest is ${JSON.stringify(meant)}`;
      throw new RejoinError(
        `${place}: the header has no column "${label}"${hint}. Add the column, or correct its name in the topology file.`,
      );
    }
    if (names.includes(nameKey(attribute), index + 1)) {
      throw new RejoinError(`${place}: the column "${label}" appears twice. Rename one of them.`);
    }
    columns.set(attribute, index);
  }
  return { ...candidate, columns };
}

/** A name may be wrapped over two lines in its cell. */
function nameKey(name: string): string {
  return fold(name).replace(/\s+/g, " ");
}
