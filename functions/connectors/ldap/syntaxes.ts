import { dnKey } from "../../model/dn.ts";
import { isBytes, normalized, type Value } from "../../model/values.ts";
import type { AttributeType } from "./schema.ts";

const standard = (...numbers: number[]) =>
  new Set<string | undefined>(numbers.map((number) => `1.3.6.1.4.1.1466.115.121.1.${number}`));

/** Certificate, certificate list, certificate pair and supported algorithm (RFC 4523). */
const CERTIFICATES = standard(8, 9, 10, 49);
/** Audio, binary, fax, JPEG and octet string. */
const OCTETS = standard(4, 5, 23, 28, 40);
/** Boolean, country, directory, IA5, integer, numeric and printable strings, and telephone number. */
const PLAIN_TEXTS = standard(7, 11, 15, 26, 27, 36, 44, 50);
/** DN, and name with optional UID. */
const NAMES = standard(12, 34);

export function isBinary({ syntax }: AttributeType): boolean {
  return OCTETS.has(syntax) || CERTIFICATES.has(syntax);
}

export function needsBinaryOption({ syntax }: AttributeType): boolean {
  return CERTIFICATES.has(syntax);
}

/** Whether servers keep a value exactly as it was sent. */
export function isStoredVerbatim({ syntax }: AttributeType): boolean {
  return PLAIN_TEXTS.has(syntax) || OCTETS.has(syntax);
}

/** Keeps the first of any values that the attribute's matching rule takes for equal. */
export function withoutDuplicates(type: AttributeType, values: readonly Value[]): Value[] {
  const distinct = new Map<string, Value>();
  for (const value of values) {
    const key = matchingKey(type, value);
    if (!distinct.has(key)) distinct.set(key, value);
  }
  return [...distinct.values()];
}

/** Follows RFC 4518 as far as servers agree on it. */
export function matchingKey(type: AttributeType, value: Value): string {
  if (isBytes(value) || isBinary(type)) return value;
  if (NAMES.has(type.syntax)) return dnKey(value);
  const rule = type.equality ?? "";
  const text = normalized(value, "NFKC").trim().replace(/ +/g, " ");
  if (rule.startsWith("caseExact")) return text;
  if (/^(telephoneNumber|numericString)/.test(rule)) return text.toLowerCase().replace(/[ -]/g, "");
  if (rule.startsWith("caseIgnoreList")) return text.toLowerCase().replace(/ ?\$ ?/g, "$");
  return text.toLowerCase();
}
