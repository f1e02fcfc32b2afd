import { isDigest } from "../connectors/secret-key.ts";
import { excerptOf } from "../engine/brake/excerpts.ts";
import { type Excerpt, firstOf, SECRET } from "./excerpts.ts";
import type { Texts } from "./shapes/diff.ts";
import type { ShownValue } from "./shown-values.ts";

type List = readonly ShownValue[];

export function textsOf({
  values,
  more = 0,
  identities,
}: { values: List } & Omit<Excerpt, "values">): Texts {
  const first = firstOf(values);
  return {
    values: first.map(textOf),
    more: more + values.length - first.length || undefined,
    identities,
  };
}

/** Of lists too long to show, only what differs, which their starts would hide. */
export function contrasted(one: List, other: List): [one: Texts, other: Texts, note?: string] {
  const isShort = [one, other].every((list) => firstOf(list).length === list.length);
  if (isShort) return [textsOf({ values: one }), textsOf({ values: other })];
  return [only(one, other), only(other, one), "only the values that differ"];
}

export function counting(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

function only(values: List, others: List): Texts {
  const keyOf = (value: ShownValue) => (typeof value === "string" ? value : value.base64);
  const known = new Set(others.map(keyOf));
  return textsOf({ values: values.filter((value) => !known.has(keyOf(value))) });
}

function textOf(value: ShownValue): string {
  if (typeof value !== "string") return `(${Buffer.byteLength(value.base64, "base64")} bytes)`;
  return isDigest(value) ? SECRET : excerptOf(value);
}
