import { ObjectError } from "../../model/errors.ts";
import { fromText, type Value } from "../../model/values.ts";

/** How a value stands in a file. To read what was written gives the value, trimmed. */
export interface Spelling {
  read(text: string): Value;
  /** Throws `ObjectError` for a value that has no spelling. `label` is for that message. */
  write(value: Value, label: string): string;
  /** For the later values of a list in one cell, where they need one of their own. */
  readonly inner?: Spelling;
}

export const PLAIN: Spelling = {
  read: (text) => fromText(text.trim()),
  write: (value) => value.trim(),
};

const ONE_LINE: Spelling = {
  read: PLAIN.read,
  write(value, label) {
    const text = value.trim();
    if (!/[\r\n]/.test(text)) return text;
    throw new ObjectError(
      `${label} has a line end in it, which would break the record. Take it out, or set \`escapes: true\`.`,
    );
  },
};

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\\": "\\\\" };
const ESCAPED: Record<string, string> = { "\\n": "\n", "\\r": "\r", "\\\\": "\\" };

const WITH_ESCAPES: Spelling = {
  read: (text) => PLAIN.read(text.replace(/\\[nr\\]/g, (pair) => ESCAPED[pair] ?? pair)),
  write: (value) => value.trim().replace(/[\n\r\\]/g, (sign) => ESCAPES[sign] ?? sign),
};

/** For a format in which a line end ends a value. */
export function lineSpelling(escapes = false): Spelling {
  return escapes ? WITH_ESCAPES : ONE_LINE;
}
