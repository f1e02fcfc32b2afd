import { isCopied, type Mirror } from "../mirrors.ts";
import { type Field, fieldOf, typeNameOf } from "./fields.ts";
import type { Schema } from "./schema.ts";

/** The field for an attribute that no rule names, if the mirror copies it. */
export function copiedField(mirror: Mirror, schema: Schema, spelling: string): Field | undefined {
  const type = schema.attribute(typeNameOf(spelling));
  if (!type || type.isOperational) return undefined;
  const field = fieldOf(type, spelling, { keepsBinaryOption: true });
  const key = field.description.toLowerCase();
  const options = key.slice(typeNameOf(key).length);
  // A rule may know the attribute by any of its names.
  const names = type.names.map((name) => name.toLowerCase() + options);
  return [key, ...names].every((name) => isCopied(mirror, name))
    ? { ...field, keys: [key] }
    : undefined;
}
