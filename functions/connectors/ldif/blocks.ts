import { RejoinError } from "../../model/errors.ts";
import { MOST_PIECES } from "../../model/limits.ts";
import { type Lines, placeOf, withoutLineEnd } from "../file/lines.ts";

/** In characters: room for an object of 50 MB, even in base64. */
export const MAX_RECORD_LENGTH = 160_000_000;

/** A line with its continuation lines joined on. */
export interface Unfolded {
  text: string;
  readonly line: number;
  lineCount: number;
}

/** What stands between two blank lines, without its comments. It is never empty. */
export interface Block {
  readonly lines: readonly Unfolded[];
  /** The number of its last line, counting comments and the blank line after it. */
  readonly lastLine: number;
  /** False when the file ends without that blank line. */
  readonly closed: boolean;
}

function limitPassed(length: number, lineCount: number): string | undefined {
  if (length > MAX_RECORD_LENGTH) return `${MAX_RECORD_LENGTH} characters`;
  return lineCount > MOST_PIECES ? `${MOST_PIECES} lines` : undefined;
}

/** A batch of blocks for each batch of lines (RFC 2849, notes 2 and 3). */
export async function* readBlocks(batches: Lines, location: string): AsyncIterable<Block[]> {
  let lines: Unfolded[] = [];
  let previous: Unfolded | undefined;
  let number = 0;
  let length = 0;
  let lastBlank = 0;
  for await (const batch of batches) {
    const blocks: Block[] = [];
    for (const line of batch) {
      const text = withoutLineEnd(line);
      number++;
      length += text.length;
      if (previous && text.startsWith(" ")) {
        previous.text += text.slice(1);
        previous.lineCount++;
      } else if (text.trim() !== "") {
        previous = { text, line: number, lineCount: 1 };
        if (!text.startsWith("#")) lines.push(previous);
      } else {
        if (lines.length > 0) blocks.push({ lines, lastLine: number, closed: true });
        lines = [];
        previous = undefined;
        length = 0;
        lastBlank = number;
      }
    }
    const limit = limitPassed(length, number - lastBlank);
    if (limit) {
      throw new RejoinError(
        `${placeOf(location, lines[0]?.line ?? number)}: the entry is longer than ${limit}. Export it without its largest attributes.`,
      );
    }
    yield blocks;
  }
  if (lines.length > 0) yield [{ lines, lastLine: number, closed: false }];
}
