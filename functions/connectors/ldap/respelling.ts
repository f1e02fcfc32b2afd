import type { Change } from "../../model/change.ts";
import { splitDn } from "../../model/dn.ts";
import { type Attributes, isBytes, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import { isFlag } from "./accounts/flags.ts";
import type { Field } from "./fields.ts";
import { attributesOf, type Scope } from "./scope.ts";

/** The attributes whose values after the write only the server can tell. No edited one is among them. */
export function uncertainAttributes(change: Change, isCorrected: boolean, scope: Scope): string[] {
  if (scope.isActiveDirectory && change.type === "add") return attributesOf(scope);
  const { anchor, secrets } = scope;
  const uncertain = change.type === "add" || change.type === "rename" ? [anchor] : [];
  const set = "set" in change ? change.set : {};
  for (const key in set) {
    const field = fieldFor(key, scope);
    const values = set[key];
    if (!field || !values || (values.length === 0 && !field.readings.has(key))) continue;
    // Active Directory trims, renumbers and respells in more ways than its schema tells.
    const verbatim =
      !scope.isActiveDirectory &&
      field.verbatim &&
      !field.readings.has(key) &&
      values.every((value) => isBytes(value) === field.binary);
    if (!verbatim || field === anchor || isCorrected || secrets.includes(key))
      uncertain.push(field);
  }
  const all = uncertain.concat(completedFields(change, scope));
  return [...new Set(all.map(({ description }) => description))];
}

/** The attributes that the server holds otherwise than the change gave them, or has filled in. */
export function respelledIn(
  stored: Attributes,
  change: Change,
  scope: Scope,
): Attributes | undefined {
  if (!("set" in change)) return undefined;
  const completed = completedKeys(stored, change, scope);
  // A secret may be hidden, and a reading may take what was written for "none".
  const mayBeHidden = (key: string) =>
    scope.secrets.includes(key) || scope.fields.find(key)?.readings.has(key);
  let respelled: Record<string, readonly Value[]> | undefined;
  for (const key of Object.keys(change.set).concat(completed)) {
    const values = stored[key] ?? (mayBeHidden(key) ? NO_VALUES : undefined);
    if (!values) continue;
    if (!sameValues(change.set[key], values)) respelled = { ...respelled, [key]: values };
  }
  return respelled;
}

/** The attributes that the server has a say in, though the change does not give them. */
function completedKeys(stored: Attributes, change: Change, scope: Scope): string[] {
  if (!scope.isActiveDirectory || change.type !== "add")
    return completedFields(change, scope).flatMap(({ keys }) => keys);
  // It fills in a new entry. But an exported flag with no value is still to be lowered.
  const isToBeLowered = (key: string) =>
    scope.exported.includes(key) && isFlag(key) && stored[key]?.[0] === "TRUE";
  return Object.keys(stored).filter((key) => !isToBeLowered(key));
}

/** A flag has no field under its own name. */
function fieldFor(key: string, { fields }: Scope): Field | undefined {
  return fields.find(key) ?? fields.all.find(({ keys }) => keys.includes(key));
}

/** A mirror's new entry may lack superclasses or its RDN's values, which a server then adds. */
function completedFields(change: Change, { mirror, fields }: Scope): Field[] {
  if (!mirror || change.type !== "add") return [];
  const names = splitDn(change.dn ?? "").rdn.map(({ attribute }) => attribute);
  return ["objectClass", ...names].flatMap((name) => fields.find(name) ?? []);
}
