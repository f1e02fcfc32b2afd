import { isUtf8 } from "node:buffer";
import { ObjectError } from "./errors.ts";
import { remembered } from "./remembered.ts";
import { fold } from "./values.ts";

/** One step of a DN (RFC 4514). Attributes are as spelled, and values are unescaped. */
export type Rdn = readonly { readonly attribute: string; readonly value: string }[];

const LONGEST_DN = 10_000;
const MOST_LEVELS = 100;

const ATTRIBUTE = / *([a-z][a-z0-9-]*|\d+(?:\.\d+)+) *= */iy;
// Spaces count only when something other than a separator follows them.
const VALUE = /((?: *(?:[^ ,+";<>\\\0]|\\[ ,+";<>\\#=]|\\[0-9a-f]{2}))*) */iy;
const ESCAPES = /((?:\\[0-9a-f]{2})+)|\\(.)/gi;
const NEEDS_ESCAPE = /[,+";<>\\]|^[ #]| $|(\p{Cc})/gu;

// Printable ASCII with nothing to unescape, trim or sort: such a DN in lower case is its own key.
const PLAIN_WORD = "[!$-*\\--:=?-[\\]-~]+";
const PLAIN_RDN = `[A-Za-z][A-Za-z0-9-]*=${PLAIN_WORD}(?: ${PLAIN_WORD})*`;
const PLAIN_DN = new RegExp(`^${PLAIN_RDN}(?:,${PLAIN_RDN}){0,${MOST_LEVELS - 1}}$`);

/** The RDNs, leaf first. The empty DN has none. Throws `ObjectError`. */
export function parseDn(text: string): Rdn[] {
  const rdns: Rdn[] = [];
  if (text.trim() === "") return rdns;
  for (let start = 0; start <= text.length; ) {
    const { rdn, end } = readRdn(text, start);
    if (rdns.push(rdn) > MOST_LEVELS) throw tooLarge(text, `${MOST_LEVELS} levels`);
    start = end + 1;
  }
  return rdns;
}

/** Throws `ObjectError` if the text is no DN. */
export function checkDn(text: string): void {
  if (!isPlain(text)) parseDn(text);
}

/** Says which limit a DN is past, if any. A server's own DNs are not held to the grammar. */
export function dnExcess(text: string): string | undefined {
  if (text.length > LONGEST_DN) return `${LONGEST_DN} characters`;
  const isDeep =
    text.length > MOST_LEVELS && text.replace(ESCAPES, "").split(",").length > MOST_LEVELS;
  return isDeep ? `${MOST_LEVELS} levels` : undefined;
}

/** The leaf, and the rest as it is spelled. Throws `ObjectError`. */
export function splitDn(text: string): { rdn: Rdn; parent: string } {
  const { rdn, end } = readRdn(text, 0);
  return { rdn, parent: text.slice(end + 1).trimStart() };
}

export function formatRdn(rdn: Rdn): string {
  return rdn.map(({ attribute, value }) => `${attribute}=${escapeValue(value)}`).join("+");
}

export function formatDn(rdns: readonly Rdn[]): string {
  return rdns.map(formatRdn).join(",");
}

/**
 * Equal for DNs that differ only in case, spacing, escaping or the order within an RDN.
 * A text that is no DN gives its folded self.
 */
export function dnKey(text: string): string {
  if (isPlain(text)) return text.toLowerCase();
  try {
    return parseDn(text).map(rdnKey).join(",");
  } catch {
    return fold(text);
  }
}

/** For the few DNs that every other is compared with. */
export const keyOfBase = remembered(dnKey, 100);

/** Whether `dn` is `base` or lies anywhere under it. */
export function isWithin(dn: string, base: string): boolean {
  return isKeyWithin(dnKey(dn), keyOfBase(base));
}

export function isKeyWithin(key: string, baseKey: string): boolean {
  return baseKey === "" || key === baseKey || key.endsWith(`,${baseKey}`);
}

function isPlain(text: string): boolean {
  return text.length <= LONGEST_DN && PLAIN_DN.test(text);
}

/** Escapes in hex only, so that every comma in a key is a separator. */
function rdnKey(rdn: Rdn): string {
  const parts = rdn.map(({ attribute, value }) => {
    const folded = fold(value).replace(/ {2,}/g, " ");
    return `${attribute.toLowerCase()}=${folded.replace(NEEDS_ESCAPE, hexEscape)}`;
  });
  return parts.sort().join("+");
}

/** `end` is the place of the comma after the RDN, or the length of the text. */
function readRdn(text: string, start: number): { rdn: Rdn; end: number } {
  if (text.length > LONGEST_DN) throw tooLarge(text, `${LONGEST_DN} characters`);
  const rdn = [];
  let end = start - 1;
  do {
    ATTRIBUTE.lastIndex = end + 1;
    const attribute = ATTRIBUTE.exec(text)?.[1];
    if (!attribute) throw invalid(text, `expected attribute=value at character ${end + 2}`);
    VALUE.lastIndex = ATTRIBUTE.lastIndex;
    rdn.push({ attribute, value: unescapeValue(VALUE.exec(text)?.[1] ?? "", text) });
    end = VALUE.lastIndex;
  } while (text[end] === "+");
  if (end === text.length || text[end] === ",") return { rdn, end };
  throw invalid(text, `the ${text[end]} at character ${end + 1} needs a \\ before it`);
}

function unescapeValue(raw: string, dn: string): string {
  if (raw.startsWith("#")) return decodeBerString(raw, dn);
  return raw.replace(ESCAPES, (_, hex: string | undefined, character: string) =>
    hex ? decodeText(Buffer.from(hex.replaceAll("\\", ""), "hex"), dn) : character,
  );
}

/** The `#` form holds a tag, a length and the text, all in hex. */
function decodeBerString(raw: string, dn: string): string {
  const bytes = Buffer.from(raw.slice(1), "hex");
  if (raw.length !== 1 + 2 * bytes.length || bytes[1] !== bytes.length - 2) {
    throw invalid(dn, "the # that starts a value needs a \\ before it");
  }
  return decodeText(bytes.subarray(2), dn);
}

function decodeText(bytes: Buffer, dn: string): string {
  if (!isUtf8(bytes)) throw invalid(dn, "its hex escapes are not UTF-8");
  return bytes.toString();
}

function escapeValue(value: string): string {
  return value.replace(NEEDS_ESCAPE, (character, control: string | undefined) =>
    control ? hexEscape(character) : `\\${character}`,
  );
}

function hexEscape(character: string): string {
  return Buffer.from(character).toString("hex").replace(/../g, "\\$&");
}

function tooLarge(text: string, limit: string): ObjectError {
  return invalid(`${text.slice(0, 50)}…`, `it has more than ${limit}`);
}

function invalid(text: string, cause: string): ObjectError {
  return new ObjectError(`"${text}" is not a valid DN: ${cause}`);
}
