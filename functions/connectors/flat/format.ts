import type { FileFormat } from "../file/format.ts";
import type { Lines } from "../file/lines.ts";
import type { Batches } from "./layout.ts";
import { readPages } from "./read.ts";
import { revise, type Span } from "./revise.ts";
import { MAX_ROW_LENGTH_WITH_LISTS, type Sheet } from "./sheet.ts";
import { belowTitles } from "./titles.ts";
import { aboveTrailer } from "./trailer.ts";

interface Frame {
  readonly skipLines?: number;
  readonly trailer?: string;
}

/** A format that reads and writes the records that `batchesOf` finds. */
export function flatFormat<Row extends Span>(
  sheet: Sheet,
  batchesOf: (lines: Lines) => Batches<Row>,
): FileFormat {
  return {
    maxLineLength: MAX_ROW_LENGTH_WITH_LISTS,
    read: (lines) => readPages(batchesOf(lines), sheet),
    revise: (lines, _type, changes) => revise(batchesOf(lines), sheet, changes),
  };
}

/** The same format, for the lines between a file's titles and its trailer. */
export function framed(
  format: FileFormat,
  { skipLines, trailer }: Frame,
  sheet: Sheet,
): FileFormat {
  const body = skipLines ? belowTitles(format, skipLines) : format;
  return trailer ? aboveTrailer(body, trailer, sheet) : body;
}
