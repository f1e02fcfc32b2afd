import type { Entry } from "./change.ts";
import { dnExcess } from "./dn.ts";
import { ObjectError } from "./errors.ts";
import type { Identity } from "./records.ts";
import type { Attributes } from "./values.ts";

// A record is read and written whole, so a few of the largest must fit in a function's memory.
const VALUES_MB = 50;
const TOO_MUCH = `more than ${VALUES_MB} MB`;
const ANCHOR_BYTES = 800;

/** Of one record, however short: each takes tens of bytes once it is parsed. */
export const MOST_PIECES = 2_000_000;

const CONTROL_CHARACTER = /\p{Cc}/u;
const LONGEST_JSON_CHARACTER = "\\u0000".length;

/** Says why this entry cannot be stored, if it cannot. */
export function faultOf({ anchor, dn, attributes }: Entry): string | undefined {
  if (CONTROL_CHARACTER.test(anchor)) return "its anchor holds a control character";
  if (Buffer.byteLength(anchor) > ANCHOR_BYTES) return `its anchor is over ${ANCHOR_BYTES} bytes`;
  const excess = dn && dnExcess(dn);
  if (excess) return `its DN has more than ${excess}`;
  if (isTooLarge(attributes)) return `its values take ${TOO_MUCH}`;
  return undefined;
}

export function checkObjectSize(attributes: Attributes): void {
  if (isTooLarge(attributes)) throw new ObjectError(`its values would take ${TOO_MUCH}`);
}

export function checkIdentitySize({ links }: Identity): void {
  if (Object.values(links).some(({ values }) => values && isTooLarge(values))) {
    throw new ObjectError(`the values that it gives its identity would take ${TOO_MUCH}`);
  }
}

function isTooLarge(attributes: Attributes): boolean {
  let characters = 0;
  for (const name in attributes) {
    characters += name.length + 1;
    for (const value of attributes[name] ?? []) characters += value.length + 1;
  }
  const bytes = VALUES_MB * 1_000_000;
  if (characters * LONGEST_JSON_CHARACTER < bytes) return false;
  return characters > bytes || Buffer.byteLength(JSON.stringify(attributes)) > bytes;
}
