// Active Directory keeps unrelated switches in one number, so each is written without the others.
import { ObjectError } from "../../../model/errors.ts";
import type { Attributes, Value } from "../../../model/values.ts";
import { activeDirectoryReading } from "../active-directory.ts";
import type { Connection } from "../connection.ts";
import type { Modification } from "../protocol.ts";
import { factsAt, firstOf } from "../search.ts";

/** Numbers as they are stored, by lower-case attribute. */
export type Numbers = Readonly<Record<string, Value>>;

export function isFlag(key: string): boolean {
  return activeDirectoryReading(key)?.bit !== undefined;
}

/** The attributes that hold the flags which `set` names. */
export function numbersBehind(set: Attributes): string[] {
  const flags = Object.keys(set).filter(isFlag);
  const names = flags.flatMap((key) => activeDirectoryReading(key)?.attribute.toLowerCase() ?? []);
  return [...new Set(names)];
}

/** The number with the flags of `set` raised or lowered. Throws `ObjectError`. */
export function withFlags(attribute: string, number: Value, set: Attributes): Value {
  let bits = Number(number);
  for (const [key, values] of Object.entries(set)) {
    const flag = activeDirectoryReading(key);
    if (flag?.bit === undefined || flag.attribute.toLowerCase() !== attribute) continue;
    bits = isRaised(key, values) ? bits | flag.bit : bits & ~flag.bit;
  }
  return Number.isInteger(Number(number)) ? String(bits) : number;
}

/** No value lowers a flag, so that to clear what disabled an account enables it. */
function isRaised(key: string, values: readonly Value[]): boolean {
  const text = values.join(", ");
  if (/^(true|false|)$/i.test(text)) return text.toLowerCase() === "true";
  throw new ObjectError(`${key} must be TRUE or FALSE, and not "${text}".`);
}

/** Each number is deleted by its value, so the server refuses all if someone else has changed it. */
export function flagChanges(set: Attributes, held: Numbers): Modification[] {
  return Object.entries(held).flatMap(([attribute, number]): Modification[] => {
    const wanted = withFlags(attribute, number, set);
    if (wanted === number) return [];
    return [
      [attribute, [number], "delete"],
      [attribute, [wanted], "add"],
    ];
  });
}

/** The numbers that the flags of `set` are to change. Throws `ObjectError`. */
export async function readNumbers(
  connection: Connection,
  dn: string,
  set: Attributes,
): Promise<Numbers> {
  const attributes = numbersBehind(set).filter((attribute) => !set[attribute]);
  if (attributes.length === 0) return {};
  const facts = await factsAt(connection, dn, attributes);
  const numbers = attributes.map((attribute) => {
    const number = firstOf(facts, attribute);
    if (number !== undefined) return [attribute, number];
    throw new ObjectError(`${dn} has no ${attribute}, or \`bindDn\` may not read it.`);
  });
  return Object.fromEntries(numbers);
}
