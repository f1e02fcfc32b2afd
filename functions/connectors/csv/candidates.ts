import { type Cells, MAX_HEADER_LINE } from "../flat/header.ts";
import { parseRecords } from "./rows.ts";

/** So much of a line tells whether it is the header. The row of a large group is far longer. */
const MAX_HEADER_LENGTH = 100_000;
const DELIMITERS = [",", ";", "\t", "|"];
const EXCEL_DELIMITER_LINE = /^"?sep=([^"\r\n])"?[\s,;]*$/i;
const HAS_CONTENT = /[^\s,;|"]/;

/** The row that starts on a line, if this is the delimiter. */
export interface Candidate extends Cells {
  readonly delimiter: string;
}

/** What a first line of `sep=X` says. */
export function announcedDelimiter(lines: readonly string[]): string | undefined {
  return EXCEL_DELIMITER_LINE.exec(lines[0] ?? "")?.[1];
}

/** For each of the first lines that has content, under each delimiter that the file may have. */
export function* candidatesIn(lines: readonly string[], stated?: string): Iterable<Candidate> {
  const starts = lines.slice(0, MAX_HEADER_LINE).map((line) => line.slice(0, MAX_HEADER_LENGTH));
  const announced = announcedDelimiter(starts);
  const known = stated ?? announced;
  for (const [index, start] of starts.entries()) {
    if (!HAS_CONTENT.test(start) || (announced && index === 0)) continue;
    const text = start.includes('"') ? starts.slice(index).join("") : start;
    for (const delimiter of known ? [known] : DELIMITERS) {
      const [cells = [start]] = parseRecords(text, { delimiter }, { to: 1 }).records;
      yield { delimiter, line: index + 1, cells };
    }
  }
}

/** Those of one delimiter and one width together, the largest such group first. */
export function byShape(candidates: Iterable<Candidate>): Candidate[][] {
  const groups = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const shape = candidate.delimiter + candidate.cells.length;
    groups.set(shape, [...(groups.get(shape) ?? []), candidate]);
  }
  return [...groups.values()].sort((left, right) => right.length - left.length);
}
