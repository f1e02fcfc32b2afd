import { fromText, NO_VALUES, type Value } from "../../model/values.ts";

const LONE_SURROGATE = /\p{Surrogate}/u;

/** Distinct and in NFC; empty text is no value. */
export function distinctValues(texts: readonly string[]): readonly Value[] {
  return [...new Set(texts.filter((text) => text !== "").map(fromText))];
}

/** The values for which the result of an expression or a script stands. Throws if there are none such. */
export function valuesOf(result: unknown): readonly Value[] {
  if (Array.isArray(result)) return distinctValues(Array.from(result, textOf));
  const text = textOf(result);
  return text === "" ? NO_VALUES : [fromText(text)];
}

export function textOf(result: unknown): string {
  if (typeof result === "string") {
    if (LONE_SURROGATE.test(result)) throw new Error("the result holds half of a character");
    return result;
  }
  if (typeof result === "boolean") return result ? "TRUE" : "FALSE";
  // The library wraps an unsigned integer in an object.
  const number = result?.valueOf();
  if (typeof number === "bigint" || Number.isFinite(result)) return String(number);
  throw new Error("the result is not text, a finite number, a boolean or a list of them");
}
