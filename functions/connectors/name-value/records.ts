import { MOST_PIECES } from "../../model/limits.ts";
import { remembered } from "../../model/remembered.ts";
import { fullLength, type Lines } from "../file/lines.ts";
import { nameKey } from "../flat/header.ts";
import type { Sheet } from "../flat/sheet.ts";

const MOST_NAMES = 1000;
const ADVICE = "Shorten it, or put a blank line between records.";
const TOO_MANY_LINES = `the record has more than ${MOST_PIECES} lines. ${ADVICE}`;

/** A line of a record. A comment, a blank line and one that cannot be read have no `key`. */
export interface Field {
  /** Exactly as in the file. */
  readonly text: string;
  readonly key?: string;
  readonly value?: string;
}

export interface NamedRecord {
  readonly line: number;
  readonly lineCount: number;
  /** From its first name to the blank line that ends it, which goes when it does. */
  readonly fields: readonly Field[];
  readonly fault?: string;
}

export interface Records {
  readonly rows: readonly NamedRecord[];
  /** No blank line follows the last record. */
  readonly isOpen: boolean;
}

/** What stands between a name and its value. */
export interface Mark {
  readonly pattern: RegExp;
  readonly length: number;
}

const keyOf = remembered(nameKey, MOST_NAMES);

/** There is always a last batch. */
export async function* readRecords(
  batches: Lines,
  mark: Mark,
  sheet: Sheet,
): AsyncIterable<Records> {
  const tooLong = `the record is longer than ${sheet.maxRowLength} characters. ${ADVICE}`;
  let number = 0;
  let open: { line: number; fields: Field[]; length: number; fault?: string } | undefined;
  const closed = () => (open ? [{ ...open, lineCount: number - open.line + 1 }] : []);

  for await (const lines of batches) {
    const rows: NamedRecord[] = [];
    for (const text of lines) {
      number++;
      const content = text.trimStart();
      const isBlank = content === "";
      const isData = !isBlank && !content.startsWith("#");
      if (isData) open ??= { line: number, fields: [], length: 0 };
      if (!open) continue;
      const field = isData ? fieldOf(text, mark) : { text };
      if (isData && !field.key) {
        open.fault ??= `line ${number} is not a name and a value. Correct it, or start it with # if it is a comment.`;
      }
      open.length += fullLength(text);
      if (open.length > sheet.maxRowLength) open.fault = tooLong;
      else if (open.fields.length === MOST_PIECES) open.fault = TOO_MANY_LINES;
      else open.fields.push(field);
      if (!isBlank) continue;
      rows.push(...closed());
      open = undefined;
    }
    yield { rows, isOpen: false };
  }
  yield { rows: closed(), isOpen: open !== undefined };
}

function fieldOf(text: string, mark: Mark): Field {
  const at = text.search(mark.pattern);
  if (at === -1) return { text };
  return { text, key: keyOf(text.slice(0, at)), value: text.slice(at + mark.length) };
}
