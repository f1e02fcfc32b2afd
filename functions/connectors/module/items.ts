import { valuesOf } from "../../config/cel/results.ts";
import type { Entry } from "../../model/change.ts";
import { messageOf, ObjectError } from "../../model/errors.ts";
import { type Attributes, fromBytes, isBytes, NO_VALUES, type Value } from "../../model/values.ts";
import type { Page } from "../contract.ts";
import type { Values } from "./api.ts";
import type { TypeInUse } from "./types-in-use.ts";

// Between a connector's plain objects and our attributes. What does not fit is an `ObjectError`.

/** `before` items came earlier in the same listing. */
export function pageOf(type: TypeInUse, items: readonly unknown[], before = 0): Page {
  const entries: Entry[] = [];
  const rejects: string[] = [];
  items.forEach((item, index) => {
    try {
      entries.push(entryOf(type, item));
    } catch (error) {
      rejects.push(`Item ${before + index + 1} of ${type.name}: ${messageOf(error)}`);
    }
  });
  return { type: type.name, entries, rejects };
}

function entryOf(type: TypeInUse, item: unknown): Entry {
  const shown = attributesIn(type, item);
  const anchor = anchorOf(type, shown[type.anchor]);
  const attributes: Record<string, readonly Value[]> = {};
  for (const name of type.spellings.keys()) {
    const values = shown[name];
    if (values?.length) attributes[name] = values;
  }
  return { anchor, attributes };
}

/** The anchor and the named attributes that the item has keys for, also the empty ones. */
export function attributesIn({ anchor, spellings }: TypeInUse, item: unknown): Attributes {
  if (!isRecord(item)) throw new ObjectError("it is not an object with attributes as its keys.");
  const shown: Record<string, readonly Value[]> = {};
  for (const key in item) {
    const name = key.toLowerCase();
    if ((name !== anchor && !spellings.has(name)) || item[key] === undefined) continue;
    if (Object.hasOwn(shown, name)) {
      throw new ObjectError(`it has "${key}" twice, in different letter case.`);
    }
    shown[name] = valuesFor(key, item[key]);
  }
  return shown;
}

export function anchorOf({ operations }: TypeInUse, values = NO_VALUES): string {
  const [anchor] = values;
  if (anchor?.trim() && values.length === 1 && !isBytes(anchor)) return anchor;
  throw new ObjectError(`it needs one value of text for its anchor "${operations.anchor}".`);
}

export function valuesFor(key: string, given: unknown): readonly Value[] {
  try {
    if (!Array.isArray(given)) return oneValue(given);
    return [...new Set(given.flatMap(oneValue))];
  } catch {
    const kinds =
      "whole text, a number below 2^53, a boolean, a valid Date, bytes or a list of those";
    throw new ObjectError(`its "${key}" must be ${kinds}.`);
  }
}

function oneValue(given: unknown): readonly Value[] {
  if (given === null || given === undefined) return NO_VALUES;
  if (given instanceof Date) return [given.toISOString()];
  if (given instanceof Uint8Array)
    return given.length ? [fromBytes(Buffer.from(given))] : NO_VALUES;
  // It has been rounded, so two ids may have become one.
  if (Number.isInteger(given) && !Number.isSafeInteger(given)) throw new RangeError();
  return valuesOf(given);
}

export function isRecord(item: unknown): item is Readonly<Record<string, unknown>> {
  return typeof item === "object" && item !== null && !Array.isArray(item);
}

/** What `create` and `update` are given. */
export function valuesToWrite({ spellings, multiValued }: TypeInUse, set: Attributes): Values {
  const written = Object.entries(set).map(([name, values]) => {
    const spelling = spellings.get(name) ?? name;
    if (values.some(isBytes)) throw new ObjectError(`"${spelling}" takes text, and not bytes.`);
    if (multiValued.has(name)) return [spelling, [...values]] as const;
    if (values.length <= 1) return [spelling, values[0] ?? null] as const;
    const advice = "Export one, or list it in the module's `multiValued`.";
    throw new ObjectError(`"${spelling}" takes one value, and not ${values.length}. ${advice}`);
  });
  return Object.fromEntries(written);
}
