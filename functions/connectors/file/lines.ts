import { RejoinError } from "../../model/errors.ts";

/** A file's lines in batches, each line with its own line end. */
export type Lines = AsyncIterable<readonly string[]>;

export interface TextOptions {
  readonly location: string;
  readonly encoding: string;
  /** In characters. It bounds memory when a file has no line ends. */
  readonly maxLineLength: number;
  /** Asked of each part of a longer line. If so it is given as `OVERLONG`, and otherwise the read fails. */
  readonly mayLeaveOut?: (part: string) => boolean;
  readonly keepBom?: boolean;
}

/** Stands for a text that was too long to hold. No decoded text has two low surrogates in a row. */
export const OVERLONG = "\uDC00\uDC00";

const LINE_END = /\r\n?|\n/;
// A CR at the very end waits for the next chunk, which may start with its LF.
const WHOLE_LINES = /[^\r\n]*(?:\r?\n|\r(?!$))/gy;

export async function* readLines(bytes: AsyncIterable<Uint8Array>, options: TextOptions): Lines {
  let rest = "";
  let count = 0;
  let hasLineEnd = false;
  let isOverlong = false;
  function standInFor(part: string): string {
    if (options.mayLeaveOut?.(part)) return OVERLONG + lineEndOf(part);
    throw tooLong(options, count + 1);
  }

  for await (const text of decode(bytes, options)) {
    rest += text;
    hasLineEnd ||= LINE_END.test(text);
    const lines = hasLineEnd ? rest.match(WHOLE_LINES) : null;
    if (lines) {
      rest = rest.slice(lengthOf(lines));
      hasLineEnd = rest.endsWith("\r");
      if (isOverlong) lines[0] = standInFor(lines[0]);
      isOverlong = false;
      count += lines.length;
      yield lines;
    }
    isOverlong ||= rest.length > options.maxLineLength;
    if (isOverlong) rest = standInFor(rest);
  }
  // With no end it is no record, and may stand where any number of them should be.
  if (isOverlong && !hasLineEnd) throw tooLong(options, count + 1);
  if (rest !== "") yield [rest];
}

function tooLong({ location, maxLineLength }: TextOptions, line: number): RejoinError {
  return new RejoinError(
    `${placeOf(location, line)}: the line is longer than ${maxLineLength} characters. Is this the right file?`,
  );
}

async function* decode(bytes: AsyncIterable<Uint8Array>, options: TextOptions) {
  const decoder = new TextDecoder(options.encoding, { fatal: true, ignoreBOM: options.keepBom });
  let advice = "Save";
  try {
    let isFirst = true;
    for await (const chunk of bytes) {
      const text = decoder.decode(chunk, { stream: true });
      // UTF-16 with no byte order mark is valid in any narrower encoding, with a NUL by each letter.
      if (isFirst && text.slice(0, 4).includes("\0")) throw new TypeError("It starts with NUL");
      isFirst = false;
      yield text;
    }
    advice = "Fetch it again if it was cut short. Otherwise save";
    yield decoder.decode();
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    throw new RejoinError(
      `${options.location} is not valid ${options.encoding} text. ${advice} it as UTF-8, or set \`encoding\` to what it is, such as windows-1252 or utf-16le.`,
      { cause },
    );
  }
}

/** Empty for the last line of a file that does not end in a line end. */
export function lineEndOf(line: string): string {
  if (line.endsWith("\n")) return line.endsWith("\r\n") ? "\r\n" : "\n";
  return line.endsWith("\r") ? "\r" : "";
}

export function withoutLineEnd(line: string): string {
  return line.slice(0, line.length - lineEndOf(line).length);
}

export function countLineEnds(text: string): number {
  return text.split(LINE_END).length - 1;
}

export function fullLength(line: string): number {
  return line.startsWith(OVERLONG) ? Number.POSITIVE_INFINITY : line.length;
}

export function lengthOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}

export function placeOf(location: string, line: number): string {
  return `${location}, line ${line}`;
}
