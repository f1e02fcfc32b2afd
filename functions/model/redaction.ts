import type { Change } from "./change.ts";
import { splitDn } from "./dn.ts";
import { unlessFaulty } from "./errors.ts";
import type { Value } from "./values.ts";

/** These tell nothing about anyone, and may as well be a status or part of an address. */
const TOO_PLAIN = /^(.?|\d{1,3})$/su;
/** Up to this length a value in another letter case is more likely a word, such as "no" for NO. */
const SHORT = 3;

/** For a message that will be logged: it shows none of these values, as they are or as they were sent. */
export function withoutValues(message: string, values: Iterable<Value>): string {
  const lowered = message.toLowerCase();
  const quoted = new Set<string>();
  for (const value of values) {
    if (value.length > message.length || TOO_PLAIN.test(value)) continue;
    for (const form of formsOf(value)) if (lowered.includes(form.toLowerCase())) quoted.add(form);
  }
  return [...quoted]
    .sort((one, other) => other.length - one.length)
    .reduce((text, form) => text.replace(standingAlone(form), "…"), message);
}

/** All that names an object. */
export function namesOf({ anchor, dn }: { readonly anchor?: string; readonly dn?: string }) {
  const rdn = unlessFaulty(() => splitDn(dn ?? "").rdn) ?? [];
  return [anchor, dn, ...rdn.map(({ value }) => value)].filter((name) => name !== undefined);
}

export function valuesIn(change: Change): Value[] {
  const edits = Object.values((change.type === "modify" && change.edits) || {});
  return [
    namesOf(change),
    change.type === "rename" ? namesOf({ dn: change.newDn }) : [],
    ...("set" in change ? Object.values(change.set) : []),
    ...edits.flatMap(({ add, remove }) => [add, remove]),
  ].flat();
}

function formsOf(value: Value): string[] {
  const inQuery = String(new URLSearchParams({ "": value })).slice(1);
  return [value, JSON.stringify(value).slice(1, -1), inQuery, inQuery.replaceAll("+", "%20")];
}

function standingAlone(text: string): RegExp {
  const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const start = String.raw`(?:(?<![\p{L}\p{N}])|(?<=%[\dA-F]{2}))`;
  return new RegExp(
    String.raw`${start}${literal}(?![\p{L}\p{N}])`,
    text.length > SHORT ? "giu" : "gu",
  );
}
