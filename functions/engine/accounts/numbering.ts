import type { Value } from "../../model/values.ts";

/**
 * The candidates for a unique value: itself, then with 2, 3, … before the `@` of an address. Where
 * there is a most, the name is cut to make room for the number.
 */
export function numbered(value: Value, number: number, maxLength?: number): Value {
  const [name, domain] = splitAddress(value);
  return fitted(name, (number === 1 ? "" : number) + domain, maxLength);
}

function fitted(name: string, suffix: string, maxLength?: number): Value {
  if (maxLength === undefined || name.length + suffix.length <= maxLength) return name + suffix;
  // A cut must leave neither half a character nor an ending that directories refuse.
  const cut = name.slice(0, Math.max(1, maxLength - suffix.length));
  return cut.replace(/[\s.\uD800-\uDBFF]+$/, "") + suffix;
}

export function isNumbered(value: Value, wanted: Value, maxLength?: number): boolean {
  const [digits = ""] = splitAddress(value)[0].match(/\d+$/) ?? [];
  // The name may end in digits of its own.
  const numbers = [1, ...[...digits].map((_, index) => Number(digits.slice(index)))];
  return numbers.some((number) => numbered(wanted, number, maxLength) === value);
}

/** The candidates for a name among its siblings: `Ann Lee`, `Ann Lee 2`, … */
export function numberedName(name: Value, number: number, maxLength?: number): Value {
  return fitted(name, number === 1 ? "" : ` ${number}`, maxLength);
}

export function isNumberedName(value: Value, wanted: Value, maxLength?: number): boolean {
  const [, digits = 1] = / ([1-9]\d{0,5})$/.exec(value) ?? [];
  return [1, Number(digits)].some((number) => numberedName(wanted, number, maxLength) === value);
}

function splitAddress(value: Value): [name: string, domain: string] {
  const at = value.lastIndexOf("@");
  return at === -1 ? [value, ""] : [value.slice(0, at), value.slice(at)];
}
