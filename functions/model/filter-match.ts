import { isUtf8 } from "node:buffer";
import { dnKey } from "./dn.ts";
import type { Filter } from "./filter.ts";
import { type Attributes, fold, isBytes, NO_VALUES, toBytes, type Value } from "./values.ts";

// There is no schema here, so each comparison goes by what its values look like.

type Item = Exclude<Filter, { type: "and" | "or" | "not" }>;
type Extensible = Extract<Filter, { type: "extensible" }>;

const BIT_AND = "1.2.840.113556.1.4.803";
const BIT_OR = "1.2.840.113556.1.4.804";
const INTEGER = /^-?\d+$/;
const SPACES = / {2,}/g;

/** Tests a filter as a directory would. It must be one that `whyUnmatchable` passes. */
export function matches(filter: Filter, attributes: Attributes): boolean {
  if ("filters" in filter) {
    const holds = (part: Filter) => matches(part, attributes);
    return filter.type === "and" ? filter.filters.every(holds) : filter.filters.some(holds);
  }
  if (filter.type === "not") return !matches(filter.filter, attributes);
  const name = filter.attribute?.toLowerCase() ?? "";
  const values = Object.hasOwn(attributes, name) ? attributes[name] : undefined;
  return (values ?? NO_VALUES).some((value) => meets(value, filter));
}

/** Why only a server could test this filter, if that is so. */
export function whyUnmatchable(filter: Filter): string | undefined {
  if ("filters" in filter) return filter.filters.map(whyUnmatchable).find(Boolean);
  if (filter.type === "not") return whyUnmatchable(filter.filter);
  if (filter.type !== "extensible" || isBitTest(filter)) return undefined;
  return (
    `the only extensible matches that work here are (attribute:${BIT_AND}:=number) and ` +
    `(attribute:${BIT_OR}:=number); use an expression, or the filter of the connector's objects`
  );
}

function meets(value: Value, item: Item): boolean {
  switch (item.type) {
    case "present":
      return true;
    case "=":
    case "~=":
      return matchingKey(value) === matchingKey(item.value);
    case ">=":
      return compare(value, item.value) >= 0;
    case "<=":
      return compare(value, item.value) <= 0;
    case "substrings":
      return hasParts(wordsOf(value), item.parts);
    case "extensible":
      return isBitTest(item) && INTEGER.test(value) && hasBits(BigInt(value), item);
  }
}

/** The same for values that a directory would most likely take to be equal. */
export function matchingKey(value: Value): string {
  if (isBytes(value)) {
    // A filter holds text as bytes where that text is not in NFC.
    const bytes = toBytes(value);
    return isUtf8(bytes) ? wordsOf(bytes.toString()) : value;
  }
  return value.includes("=") ? dnKey(value) : wordsOf(value);
}

function wordsOf(value: Value): string {
  return fold(value).replace(SPACES, " ");
}

function compare(left: Value, right: Value): number {
  if (INTEGER.test(left) && INTEGER.test(right)) return Number(BigInt(left) - BigInt(right));
  return Buffer.compare(toBytes(wordsOf(left)), toBytes(wordsOf(right)));
}

/** The leftmost place of each part leaves the most room for the rest, so none is tried twice. */
function hasParts(text: string, stated: readonly Value[]): boolean {
  if (isBytes(text)) return false;
  // The dots keep a space at either end of a part from being trimmed.
  const [initial = "", ...middle] = stated.map((part) =>
    wordsOf(`.${toBytes(part).toString()}.`).slice(1, -1),
  );
  const first = initial.trimStart();
  const last = middle.pop()?.trimEnd() ?? "";
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return at <= text.length - last.length;
}

function isBitTest({ attribute, rule, inDn, value }: Extensible): boolean {
  const isBitRule = rule === BIT_AND || rule === BIT_OR;
  return isBitRule && attribute !== undefined && !inDn && INTEGER.test(value);
}

function hasBits(number: bigint, { rule, value }: Extensible): boolean {
  const mask = BigInt(value);
  return rule === BIT_AND ? (number & mask) === mask : (number & mask) !== 0n;
}
