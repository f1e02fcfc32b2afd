import type { Entry } from "../../model/change.ts";
import { fromText, type Value } from "../../model/values.ts";
import type { Collection, Slot } from "./collection.ts";
import { isJson, listOf, memberOf, textOf } from "./json.ts";

/** Nothing for a resource that has no id. */
export function entryOf(resource: unknown, { slots, timed }: Collection): Entry | undefined {
  const anchor = textOf(resource, "id");
  if (anchor === undefined) return undefined;
  const attributes: Record<string, readonly Value[]> = {};
  for (const [name, slot] of slots) {
    const values = valuesIn(resource, slot);
    if (values.length > 0) attributes[name] = values;
  }
  if (!timed) return { anchor, attributes };
  return { anchor, attributes, changedAt: timeOf(resource, "lastModified") };
}

export function timeOf(resource: unknown, which: "created" | "lastModified"): number | undefined {
  return Date.parse(textOf(memberOf(resource, "meta"), which) ?? "") || undefined;
}

/** The whole attribute in which a slot lies. */
export function attributeIn(resource: unknown, { schema, attribute }: Slot): unknown {
  return memberOf(schema ? memberOf(resource, schema) : resource, attribute);
}

export function valuesIn(resource: unknown, slot: Slot): Value[] {
  const items = listOf(attributeIn(resource, slot));
  const values = [];
  for (const item of slot.where ? listOf(chosenItem(items, slot)) : items) {
    const value = valueIn(item, slot);
    if (value !== undefined) values.push(value);
  }
  return values.length > 1 ? [...new Set(values)] : values;
}

/** The one item that a typed slot stands for: the primary one of that type, or else the first. */
export function chosenItem(items: readonly unknown[], { where, takesAnyItem }: Slot): unknown {
  const wanted = where?.value.toLowerCase();
  const typed = takesAnyItem
    ? items
    : items.filter((item) => textOf(item, where?.key ?? "")?.toLowerCase() === wanted);
  return typed.length > 1 ? (typed.find(isPrimary) ?? typed[0]) : typed[0];
}

export function isPrimary(item: unknown): boolean {
  return memberOf(item, "primary") === true;
}

export function valueIn(item: unknown, { sub, type }: Slot): Value | undefined {
  // Some servers give a manager or a role as its bare value.
  const isBare = sub === undefined || (sub === "value" && !isJson(item));
  const raw = isBare ? item : memberOf(item, sub);
  if (raw === undefined || raw === null || raw === "") return undefined;
  if (typeof raw === "boolean") return raw ? "TRUE" : "FALSE";
  if (typeof raw !== "string") return fromText(JSON.stringify(raw));
  return type === "boolean" ? raw.toUpperCase() : fromText(raw);
}
