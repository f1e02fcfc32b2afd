import { isIn } from "../../config/kinds/scim-fields.ts";
import { CORE_SCHEMA } from "../../config/kinds/scim-paths.ts";
import { ObjectError } from "../../model/errors.ts";
import { type Attributes, isBytes, type Value } from "../../model/values.ts";
import type { Collection, Slot } from "./collection.ts";
import { attributeIn, chosenItem, isPrimary, valueIn } from "./decode.ts";
import { isJson, type Json, listOf, withMember } from "./json.ts";

const DECIMAL = /^-?\d+(\.\d+)?$/;
/** What an item is labelled with. With nothing else, it is empty. */
const LABELS = /^(type|primary|display)$/i;

/** The body of a create. */
export function newResource(set: Attributes, collection: Collection): Json {
  const schemas = [CORE_SCHEMA + collection.resource];
  const resource: Record<string, unknown> = { schemas };
  // Some servers would make the account inactive.
  if (collection.resource === "User") resource.active = true;
  for (const [name, values] of Object.entries(set)) {
    const slot = slotNamed(name, collection);
    if (values.length === 0) continue;
    const { schema, attribute } = slot;
    const whole = revised(attributeIn(resource, slot), slot, values);
    if (schema && !schemas.includes(schema)) schemas.push(schema);
    resource[schema ?? attribute] = schema ? withMember(resource[schema], attribute, whole) : whole;
  }
  return resource;
}

export function slotNamed(name: string, { slots }: Collection): Slot {
  const slot = slots.get(name);
  if (!slot) throw new ObjectError(`"${name}" has no SCIM path. Give it one under \`paths\`.`);
  return slot;
}

/** A whole attribute with these values in one slot, and all else in it as it was. */
export function revised(held: unknown, slot: Slot, values: readonly Value[]): unknown {
  if (!slot.inList) {
    const value = singleOf(values, slot);
    return slot.sub ? withMember(held, slot.sub, value) : value;
  }
  const before = listOf(held);
  const items = slot.where ? withItem(before, slot, values) : withItems(before, slot, values);
  // Many services sign in or send mail only by an address that is primary.
  const needsPrimary = isIn(slot, "emails") && items.length > 0 && !items.some(isPrimary);
  const ours = slot.where ? chosenItem(items, slot) : items[0];
  return items.map((item) =>
    needsPrimary && item === ours ? withMember(item, "primary", true) : item,
  );
}

/** `active` cannot be removed, and an account that is not marked otherwise is active. */
export function singleOf(values: readonly Value[], slot: Slot): unknown {
  const [value] = values;
  if (values.length > 1) {
    throw new ObjectError(
      `"${slot.spelling}" takes one value, and was given ${values.length}. Export the first with an \`expr\`.`,
    );
  }
  if (value !== undefined) return scalarOf(value, slot);
  return isIn(slot, "active") ? true : undefined;
}

function withItem(items: readonly unknown[], slot: Slot, values: readonly Value[]) {
  const { where, sub = "value" } = slot;
  const value = singleOf(values, slot);
  const before = chosenItem(items, slot);
  const after = withMember(before ?? (where && { [where.key]: where.value }), sub, value);
  const isEmpty = Object.keys(after).every((key) => LABELS.test(key) || key === where?.key);
  const kept = value === undefined && (isEmpty || sub === "value") ? [] : [after];
  if (before === undefined) return [...items, ...kept];
  return items.flatMap((item) => (item === before ? kept : [item]));
}

/** Items that stay keep their type and other labels. */
function withItems(items: readonly unknown[], slot: Slot, values: readonly Value[]) {
  const wanted = new Set(values);
  const staying = items.filter((item) => {
    const value = valueIn(item, slot);
    return value === undefined ? isJson(item) : wanted.has(value);
  });
  const held = new Set(staying.map((item) => valueIn(item, slot)));
  const added = values.filter((value) => !held.has(value)).map((value) => scalarOf(value, slot));
  return [...staying, ...added.map((value) => (slot.sub ? { [slot.sub]: value } : value))];
}

function scalarOf(value: Value, { type, spelling }: Slot): string | number | boolean {
  const refusal = (wanted: string) =>
    new ObjectError(`"${spelling}" takes ${wanted}. Convert the value with an \`expr\`.`);
  if (isBytes(value)) throw refusal("no binary value");
  if (type === "text") return value;
  if (type === "boolean") {
    if (/^(true|false)$/i.test(value)) return /^true$/i.test(value);
    throw refusal(`true or false, not "${value}"`);
  }
  if (DECIMAL.test(value) && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER)
    return Number(value);
  throw refusal(`a number of up to 15 digits, not "${value}"`);
}
