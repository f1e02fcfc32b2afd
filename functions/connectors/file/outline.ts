// A text file that was cut short can look whole. What gives it away is the way it differs from the
// one before: it has lost objects, and it is either still changing or has lost its ending too.
import { crc32 } from "node:zlib";
import type { Entry } from "../../model/change.ts";
import type { Page } from "../contract.ts";
import { type Lines, lengthOf, lineEndOf } from "./lines.ts";

const IN_MID_LINE = 0;
const AT_LINE_END = 1;
const AFTER_BLANK_LINE = 2;

/** What one read remembers for the next. It holds no values. */
interface Facts {
  readonly count: number;
  /** A checksum of the last anchor. */
  readonly last: number;
  /** The characters in the values of that object. */
  readonly size: number;
  readonly ending: number;
}

/** A file's checkpoint is a line that marks its content, and then the facts of its last full read. */
export function markIn(checkpoint: string): string {
  return checkpoint.split("\n", 1)[0] ?? "";
}

export function withMark(checkpoint: string, mark: string): string {
  return mark + checkpoint.slice(markIn(checkpoint).length);
}

/** Follows a read, and compares it with the one before, unless that was under other settings. */
export class Outline {
  readonly #separator: string;
  readonly #before: Facts | undefined;
  readonly #closesWithBlankLine: boolean;
  #count = 0;
  #last: Entry | undefined;
  #hasOldLast = false;
  #lastLine: string | undefined;

  constructor(readDigest: string, lastCheckpoint = "", closesWithBlankLine = false) {
    this.#separator = `\n${readDigest} `;
    const [, facts] = lastCheckpoint.split(this.#separator);
    this.#before = facts === undefined ? undefined : JSON.parse(facts);
    this.#closesWithBlankLine = closesWithBlankLine;
  }

  async *following(batches: Lines): Lines {
    for await (const lines of batches) {
      this.#lastLine = lines.at(-1) ?? this.#lastLine;
      yield lines;
    }
  }

  add({ entries, rejects }: Page): void {
    const last = this.#before?.last;
    this.#count += entries.length + rejects.length;
    this.#last = entries.at(-1) ?? this.#last;
    this.#hasOldLast ||= last === undefined || entries.some(({ anchor }) => crc32(anchor) === last);
  }

  /** By the count alone, joiners could make up for a lost tail. */
  get hasLostObjects(): boolean {
    return this.#before !== undefined && (this.#count < this.#before.count || !this.#hasOldLast);
  }

  /** The same object is last, and has less. In a group, that may be most of its members. */
  get hasShorterLast(): boolean {
    const { last, size } = this.#facts;
    return last === this.#before?.last && size < this.#before.size;
  }

  /** What the last file ended with and this one does not. */
  get lostEnding(): string | undefined {
    if (this.#lastLine === undefined || this.#ending >= (this.#before?.ending ?? 0))
      return undefined;
    return this.#before?.ending === AFTER_BLANK_LINE ? "a blank line" : "a line end";
  }

  /** An empty file is how a rewrite starts, so the one before still counts. */
  checkpointAt(mark: string): string {
    const facts = this.#count === 0 ? this.#before : this.#facts;
    return facts ? mark + this.#separator + JSON.stringify(facts) : mark;
  }

  get #facts(): Facts {
    const { anchor = "", attributes = {} } = this.#last ?? {};
    const size = lengthOf(Object.values(attributes).flat());
    return { count: this.#count, last: crc32(anchor), size, ending: this.#ending };
  }

  get #ending(): number {
    const line = this.#lastLine ?? "";
    if (lineEndOf(line) === "") return IN_MID_LINE;
    return this.#closesWithBlankLine && line.trim() === "" ? AFTER_BLANK_LINE : AT_LINE_END;
  }
}
