import { ITEM_SIZE, requireRoom } from "./allowance.ts";
import { INT, type Method, type Methods, TEXT, TEXT_TO_TEXT } from "./method.ts";

// CEL counts positions in code points. The library counts UTF-16 units, and so would cut 𠮷 in half.

const SURROGATE = /[\ud800-\udfff]/;
const WIDEST = 1000n;

export const characterMethods: Methods = {
  substring: { ...TEXT_TO_TEXT, takes: [INT], optional: INT, run: substring },
  slice: { ...TEXT_TO_TEXT, takes: [INT], optional: INT, run: slice },
  indexOf: searching("indexOf"),
  lastIndexOf: searching("lastIndexOf"),
  padStart: padding((text, filling) => filling + text),
  padEnd: padding((text, filling) => text + filling),
  replace: { ...TEXT_TO_TEXT, takes: [TEXT, TEXT], run: replace },
  split: { on: "string", takes: [TEXT], optional: INT, gives: "list<string>", run: split },
};

function slice(text: string, start: bigint, end?: bigint): string {
  const part = charactersOf(text).slice(Number(start), end === undefined ? end : Number(end));
  return typeof part === "string" ? part : part.join("");
}

function substring(text: string, start: bigint, end?: bigint): string {
  const { length } = charactersOf(text);
  const to = end ?? length;
  if (start < 0 || start > to || to > length) {
    throw new RangeError(
      `a position is out of range in a text of ${length} characters; slice() allows for short text`,
    );
  }
  return slice(text, start, end);
}

function searching(method: "indexOf" | "lastIndexOf"): Method {
  function run(text: string, part: string, from?: bigint): bigint {
    const offset = from === undefined ? undefined : substring(text, 0n, from).length;
    const found = text[method](part, offset);
    return BigInt(found < 0 ? found : charactersOf(text.slice(0, found)).length);
  }
  return { on: "string", takes: [TEXT], optional: INT, gives: "int", run };
}

/** Empty text stays empty, or everyone who lacks a number would share the key 000000. */
function padding(attach: (text: string, filling: string) => string): Method {
  function run(text: string, width: bigint, fill: string): string {
    checkFill(fill);
    if (width > WIDEST) throw new RangeError(`text can be padded to ${WIDEST} characters at most`);
    const missing = Number(width) - charactersOf(text).length;
    return text === "" || missing <= 0 ? text : attach(text, fill.repeat(missing));
  }
  return { ...TEXT_TO_TEXT, takes: [INT, { ...TEXT, check: checkFill }], run };
}

function checkFill(fill: string): void {
  if (charactersOf(fill).length !== 1) throw new Error(`pad with one character, not "${fill}"`);
}

function replace(text: string, part: string, replacement: string): string {
  if (part === "") return text;
  requireRoom(text.length + occurrences(text, part) * (ITEM_SIZE + replacement.length));
  return text.replaceAll(part, () => replacement);
}

/** Into at most `most` parts, unless that is negative. */
function split(text: string, separator: string, most = -1n): string[] {
  requireRoom(text.length + occurrences(text, separator) * ITEM_SIZE);
  const parts = text.split(separator);
  if (most < 0 || parts.length <= most) return parts;
  if (most === 0n) return [];
  const rest = parts.splice(Number(most) - 1);
  return parts.concat(rest.join(separator));
}

function occurrences(text: string, part: string): number {
  if (part === "") return text.length;
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

function charactersOf(text: string): string | string[] {
  if (!SURROGATE.test(text)) return text;
  requireRoom(text.length * ITEM_SIZE);
  return [...text];
}
