import { isUtf8 } from "node:buffer";
import { ObjectError } from "../../model/errors.ts";
import { fromBytes, fromText, isBytes, toBytes, type Value } from "../../model/values.ts";
import type { Unfolded } from "./blocks.ts";
import { type Description, describe, parseDescription } from "./descriptions.ts";

/** One `name: value` line. Its value is decoded only when it is needed. */
export interface Field extends Description {
  readonly form: "text" | "base64" | "url";
  readonly content: string;
  /** The whole line, unfolded. */
  readonly text: string;
  readonly line: number;
  readonly lineCount: number;
}

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
// RFC 2849 allows control characters too, but editors do not keep them.
const SAFE_TEXT = /^(?![ :<])[ -~]*(?<! )$/;
const FOLDED_PIECE = /^.{1,76}|.{1,75}/g;

/** Nothing when the line is not a field. */
export function parseField({ text, line, lineCount }: Unfolded): Field | undefined {
  const colon = text.indexOf(":");
  const description = colon > 0 && parseDescription(text.slice(0, colon));
  if (!description) return undefined;
  const mark = text[colon + 1];
  const form = mark === ":" ? "base64" : mark === "<" ? "url" : "text";
  let start = colon + (form === "text" ? 1 : 2);
  while (text[start] === " ") start++;
  // A value that really ends in a space is written in base64 (RFC 2849, note 8).
  const content = (text[text.length - 1] === " " ? text.trimEnd() : text).slice(start);
  const { name, attribute, isBinary, isRange } = description;
  return { name, attribute, isBinary, isRange, form, content, text, line, lineCount };
}

/** A field that is on no line of a file. */
export function textField(name: string, content: string): Field {
  return {
    ...describe(name),
    form: "text",
    content,
    text: `${name}: ${content}`,
    line: 0,
    lineCount: 0,
  };
}

/** Throws `ObjectError`. */
export function readValue({ name, isBinary, form, content }: Field): Value {
  if (form === "url") {
    throw new ObjectError(`${name} is a URL, which is never followed. Put its value in the file.`);
  }
  if (form === "text" && !isBinary) return fromText(content);
  return valueOfBytes(
    isBinary,
    form === "text" ? Buffer.from(content) : decodeBase64(name, content),
  );
}

/** What a read gives for a value once it is written: the file does not say which values are text. */
export function asRead(name: string, value: Value): Value {
  const { isBinary } = describe(name);
  return isBinary || isBytes(value) ? valueOfBytes(isBinary, toBytes(value)) : value;
}

function valueOfBytes(isBinary: boolean, bytes: Buffer): Value {
  if (bytes.length === 0) return "";
  return isBinary || !isUtf8(bytes) ? fromBytes(bytes) : fromText(bytes.toString());
}

/** The folded lines, without line ends. */
export function formatField(name: string, value: Value): string[] {
  if (value === "") return [`${name}:`];
  const text = SAFE_TEXT.test(value)
    ? `${name}: ${value}`
    : `${name}:: ${toBytes(value).toString("base64")}`;
  if (text.length <= 76) return [text];
  return (text.match(FOLDED_PIECE) ?? []).map((piece, index) => (index > 0 ? ` ${piece}` : piece));
}

function decodeBase64(name: string, content: string): Buffer {
  if (content.length % 4 === 0 && BASE64.test(content)) return Buffer.from(content, "base64");
  throw new ObjectError(`${name} has "::" but its value is not base64. Was it cut short?`);
}
