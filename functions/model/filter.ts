import { isUtf8 } from "node:buffer";
import { RejoinError } from "./errors.ts";
import { fromBytes, fromText, type Value } from "./values.ts";

export type Comparison = "=" | ">=" | "<=" | "~=";

/** An LDAP search filter. Values are unescaped, so none can change what a filter means. */
export type Filter =
  | { readonly type: "and" | "or"; readonly filters: readonly Filter[] }
  | { readonly type: "not"; readonly filter: Filter }
  | { readonly type: "present"; readonly attribute: string }
  | { readonly type: Comparison; readonly attribute: string; readonly value: Value }
  /** `parts` is the pattern split at its stars, so the first and the last may be empty. */
  | { readonly type: "substrings"; readonly attribute: string; readonly parts: readonly Value[] }
  | {
      readonly type: "extensible";
      readonly attribute?: string;
      readonly rule?: string;
      readonly inDn: boolean;
      readonly value: Value;
    };

export const and = (...filters: Filter[]): Filter => ({ type: "and", filters });
export const or = (...filters: Filter[]): Filter => ({ type: "or", filters });
export const not = (filter: Filter): Filter => ({ type: "not", filter });
export const present = (attribute: string): Filter => ({ type: "present", attribute });

function comparing(type: Comparison) {
  return (attribute: string, value: Value): Filter => ({ type, attribute, value });
}
export const equal = comparing("=");
export const atLeast = comparing(">=");
export const atMost = comparing("<=");

/** The attributes that a filter tests, as it spells them. */
export function attributesIn(filter: Filter): string[] {
  if ("filters" in filter) return filter.filters.flatMap(attributesIn);
  if (filter.type === "not") return attributesIn(filter.filter);
  return filter.attribute === undefined ? [] : [filter.attribute];
}

const OID = String.raw`(?:[a-z][a-z0-9-]*|\d+(?:\.\d+)+)`;
const ATTRIBUTE = `${OID}(?:;[a-z0-9-]+)*`;
const SIMPLE = new RegExp(`^(${ATTRIBUTE})([<>~]?=)(.*)$`, "is");
const EXTENSIBLE = new RegExp(`^(${ATTRIBUTE})?(:dn)?(?::(${OID}))?:=(.*)$`, "is");
const DEEPEST = 100;
const LONGEST = 100_000;
const LONGEST_QUOTE = 200;

/** Reads the text form of RFC 4515. Throws `RejoinError`. */
export function parseFilter(text: string): Filter {
  let at = 0;

  function fail(cause: string): never {
    const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
    throw new RejoinError(`"${quote}" is not a valid filter: ${cause}.`);
  }

  function take(character: string): void {
    if (text[at] !== character) fail(`expected ${character} at character ${at + 1}`);
    at += 1;
  }

  function readFilter(depth: number): Filter {
    if (depth > DEEPEST) fail(`it is nested more than ${DEEPEST} deep`);
    take("(");
    const filter = readContent(depth);
    take(")");
    return filter;
  }

  function readContent(depth: number): Filter {
    const operator = text[at];
    if (operator !== "&" && operator !== "|" && operator !== "!") {
      const item = /^[^()]*/.exec(text.slice(at))?.[0] ?? "";
      at += item.length;
      return itemOf(item, fail);
    }
    at += 1;
    const first = readFilter(depth + 1);
    if (operator === "!") return not(first);
    const filters = [first];
    while (text[at] === "(") filters.push(readFilter(depth + 1));
    return { type: operator === "&" ? "and" : "or", filters };
  }

  if (text.length > LONGEST) fail(`it has more than ${LONGEST} characters`);
  const filter = readFilter(0);
  if (at < text.length) fail(`there is more after its end at character ${at}`);
  return filter;
}

type Fail = (cause: string) => never;

function itemOf(item: string, fail: Fail): Filter {
  const [, attribute, operator, raw = ""] = SIMPLE.exec(item) ?? [];
  if (attribute === undefined) return extensibleOf(item, fail);
  if (operator === ">=" || operator === "<=" || operator === "~=") {
    return { type: operator, attribute, value: unescaped(raw, fail) };
  }
  if (!raw.includes("*")) return equal(attribute, unescaped(raw, fail));
  if (/^\*+$/.test(raw)) return present(attribute);
  const parts = raw.split(/\*+/).map((part) => unescaped(part, fail));
  return { type: "substrings", attribute, parts };
}

function extensibleOf(item: string, fail: Fail): Filter {
  const [, attribute, dn, rule, raw = ""] = EXTENSIBLE.exec(item) ?? [];
  if (!attribute && !rule) fail(`expected attribute=value in (${item})`);
  return { type: "extensible", attribute, rule, inDn: Boolean(dn), value: unescaped(raw, fail) };
}

function unescaped(raw: string, fail: Fail): Value {
  if (/[*\0]|\\(?![0-9a-f]{2})/i.test(raw)) {
    fail(`in "${raw}", write * as \\2a, \\ as \\5c and NUL as \\00`);
  }
  const pieces = raw.split(/\\([0-9a-f]{2})/i);
  const bytes = Buffer.concat(
    pieces.map((piece, index) => Buffer.from(piece, index % 2 === 1 ? "hex" : "utf8")),
  );
  // Text is kept only if it gives the same bytes back, as the escaped value may be a GUID.
  const text = bytes.toString();
  return isUtf8(bytes) && fromText(text) === text ? text : fromBytes(bytes);
}
