import { digestOf } from "./ids.ts";

/** One value: text in NFC, or bytes in the form that `fromBytes` gives. */
export type Value = string;

/** Values by lower-case attribute name. In a stored object no list is empty. */
export type Attributes = Readonly<Record<string, readonly Value[]>>;

/** Gives the form in which values compare. */
export type KeyOf = (value: Value) => string;

export const NO_VALUES: readonly Value[] = [];

// Bytes travel as a Unicode noncharacter followed by base64, so every value compares with `===`.
const BYTES_MARK = "\uFDD0";
const NOT_ASCII = /[\u0080-\uffff]/;
const MOST_MARKS = 100;
// The half-width voicing marks are letters that decompose into marks.
const MARK = String.raw`[\p{M}\uff9e\uff9f]`;
const PILE_OF_MARKS = new RegExp(`(?<!${MARK})${MARK}{${MOST_MARKS + 1}}`, "u");

export function fromText(text: string): Value {
  if (!NOT_ASCII.test(text)) return text;
  return isBytes(text) ? fromBytes(Buffer.from(text)) : normalized(text);
}

/** A pile of combining marks takes the square of its height to sort, so such text stays as it is. */
export function normalized(text: string, form: "NFC" | "NFD" | "NFKC" | "NFKD" = "NFC"): string {
  return text.length > MOST_MARKS && PILE_OF_MARKS.test(text) ? text : text.normalize(form);
}

export function fromBytes(bytes: Buffer): Value {
  return BYTES_MARK + bytes.toString("base64");
}

export function isBytes(value: Value): boolean {
  return value.startsWith(BYTES_MARK);
}

export function toBytes(value: Value): Buffer {
  return isBytes(value) ? Buffer.from(value.slice(1), "base64") : Buffer.from(value);
}

/** The form in which keys compare: trimmed, case-folded and in NFC. */
export function fold(value: Value): string {
  if (!NOT_ASCII.test(value)) return value.trim().toLowerCase();
  if (isBytes(value)) return value;
  // The detour through upper case folds ß to ss and both sigmas to one. Dotless ı stays itself.
  const folded = value.toLowerCase().replace(/[^ı]+/g, (part) => part.toUpperCase().toLowerCase());
  return normalized(folded.replaceAll("ς", "σ").trim());
}

/** Order carries no meaning in a directory, so lists compare as sets. */
export function sameValues(left = NO_VALUES, right = NO_VALUES): boolean {
  if (left.length !== right.length) return false;
  if (left.every((value, index) => value === right[index])) return true;
  const known = new Set(left);
  return right.every((value) => known.has(value));
}

/** Those of `values` that `others` lacks. */
export function except(values = NO_VALUES, others = NO_VALUES): readonly Value[] {
  if (values.length === 0 || others.length === 0) return values;
  const excluded = new Set(others);
  return values.filter((value) => !excluded.has(value));
}

export function exceptByKey(values: readonly Value[], others = NO_VALUES, keyOf?: KeyOf) {
  // Most are the very same text, and making keys for a large group takes time.
  const rest = except(values, others);
  if (!keyOf || rest.length === 0 || others.length === 0) return rest;
  const keys = new Set(others.map(keyOf));
  return rest.filter((value) => !keys.has(keyOf(value)));
}

export function union(values = NO_VALUES, others = NO_VALUES): readonly Value[] {
  if (values.length === 0 || others.length === 0) return values.length > 0 ? values : others;
  return values.concat(except(others, values));
}

export function changedAttributes(before: Attributes, after: Attributes): string[] {
  const changed = [];
  for (const name in after) if (!sameValues(before[name], after[name])) changed.push(name);
  for (const name in before) if (!(name in after)) changed.push(name);
  return changed;
}

/** Replaces the attributes in `set`; an empty list removes one. */
export function withValues(attributes: Attributes, set: Attributes): Attributes {
  const merged = Object.entries({ ...attributes, ...set });
  return Object.fromEntries(merged.filter(([, values]) => values.length > 0));
}

export function digestOfValues(values: readonly Value[]): string {
  return digestOf(JSON.stringify(values.toSorted()), 16);
}
