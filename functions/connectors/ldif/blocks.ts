import { RejoinError } from "../../model/errors.ts";
import { MOST_PIECES } from "../../model/limits.ts";
import { fullLength, type Lines, placeOf, withoutLineEnd } from "../file/lines.ts";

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
  /** Why it is too long to use, with its place. Most of its lines may then be missing. */
  readonly excess?: string;
}

/** A batch of blocks for each batch of lines (RFC 2849, notes 2 and 3). */
export async function* readBlocks(batches: Lines, location: string): AsyncIterable<Block[]> {
  let lines: Unfolded[] = [];
  let previous: Unfolded | undefined;
  let number = 0;
  let length = 0;
  let lineCount = 0;

  /** Of the open block, which fails the read if it is so long because blank lines are missing. */
  function excessOf(): string | undefined {
    const limit = limitPassed(length, lineCount);
    if (!limit) return undefined;
    const place = placeOf(location, lines[0]?.line ?? number);
    const excess = `${place}: the entry is longer than ${limit}.`;
    if (lines.filter(isDn).length <= 1)
      return `${excess} Export it without its largest attributes.`;
    throw new RejoinError(
      `${excess} A blank line, with no spaces in it, must come before each DN.`,
    );
  }
  const block = (closed: boolean): Block => ({
    lines,
    lastLine: number,
    closed,
    excess: excessOf(),
  });

  for await (const batch of batches) {
    const blocks: Block[] = [];
    for (const line of batch) {
      const text = withoutLineEnd(line);
      number++;
      if (previous && text.startsWith(" ")) {
        previous.text += text.slice(1);
        previous.lineCount++;
      } else if (text.trim() !== "") {
        previous = { text, line: number, lineCount: 1 };
        if (!text.startsWith("#")) lines.push(previous);
      } else {
        if (lines.length > 0) blocks.push(block(true));
        lines = [];
        previous = undefined;
        length = 0;
        lineCount = 0;
        continue;
      }
      length += fullLength(text);
      lineCount++;
    }
    if (excessOf()) {
      // Only its end is still wanted, so it stops growing.
      lines = lines.filter((line, index) => index === 0 || isDn(line));
      previous &&= { ...previous, text: "" };
    }
    yield blocks;
  }
  if (lines.length > 0) yield [block(false)];
}

function limitPassed(length: number, lineCount: number): string | undefined {
  if (length > MAX_RECORD_LENGTH) return `${MAX_RECORD_LENGTH} characters`;
  return lineCount > MOST_PIECES ? `${MOST_PIECES} lines` : undefined;
}

function isDn({ text }: Unfolded): boolean {
  return /^dn:/i.test(text);
}
