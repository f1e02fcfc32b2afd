import { dnKey } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { attributesIn, type Filter } from "../../model/filter.ts";
import { matches } from "../../model/filter-match.ts";
import { LOCK, LOCK_FLAGS, lockOfFlag, travellingName } from "../../model/locks.ts";
import { type Attributes, fold, isBytes, NO_VALUES, type Value } from "../../model/values.ts";
import { CLOCKS } from "../changed-at.ts";
import { holds, isCopied, type Mirror } from "../mirrors.ts";
import { describe } from "./descriptions.ts";
import { asRead, type Field, readValue } from "./fields.ts";

/** Which entries are the objects of one type, and what is read of them. */
export interface Scope {
  readonly location: string;
  readonly type: string;
  readonly base: string;
  /** Entries are read by the first and created with all. Only a mirror may have none. */
  readonly classes: readonly string[];
  readonly filter?: Filter;
  readonly anchor: string | undefined;
  /** The spelling of each attribute that the rules name. */
  readonly attributes: ReadonlyMap<string, string>;
  readonly mirror?: Mirror;
  readonly timed: boolean;
  readonly createsParents: boolean;
}

/** The values of one attribute of an entry. Throws `ObjectError`. */
export type Lookup = (name: string) => readonly Value[];

/** Any entry has the class that is not given. */
export function hasClass(values: Lookup, objectClass: string | undefined): boolean {
  if (objectClass === undefined) return true;
  return values("objectclass").some((value) => fold(value) === fold(objectClass));
}

export function isInScope(dn: string, values: Lookup, scope: Scope): boolean {
  return hasClass(values, scope.classes[0]) && holds(scope, dn) && passesFilter(values, scope);
}

export function passesFilter(values: Lookup, { filter }: Scope): boolean {
  return !filter || matches(filter, attributesOf(values, namesIn(filter)));
}

/** Whether an attribute has a bearing on what a read shows. */
export function isRead(name: string, { attributes, filter, mirror, timed }: Scope): boolean {
  if (mirror && isCopied(mirror, travellingName(name))) return true;
  const clocks = timed ? CLOCKS.map((clock) => clock.toLowerCase()) : [];
  const names = ["objectclass", "entryuuid", ...attributes.keys(), ...namesIn(filter), ...clocks];
  return names.some((read) => describe(read).attribute === describe(name).attribute);
}

function namesIn(filter: Filter | undefined): string[] {
  return filter ? attributesIn(filter).map((name) => name.toLowerCase()) : [];
}

/** Throws `ObjectError`. */
export function anchorOf(dn: string, values: Lookup, scope: Scope, firstName?: string): string {
  const name = scope.anchor ?? "entryuuid";
  const [anchor, second] = values(name);
  if (anchor !== undefined && second === undefined) return anchor;
  if (anchor === undefined && !scope.anchor) return firstName ?? dnKey(dn);
  const label = scope.attributes.get(name) ?? name;
  throw new ObjectError(`the entry needs exactly one ${label}, since that is its anchor.`);
}

/** The attributes that a read shows of an entry. */
export function namesRead(
  fields: readonly Field[],
  { attributes, mirror }: Scope,
): Iterable<string> {
  if (!mirror) return attributes.keys();
  const present = new Set(fields.map(({ name }) => name));
  const copied = [...present]
    .map((name) => name.replace(/;range=.*/, ""))
    .filter((name) => isCopied(mirror, name));
  return new Set(["objectclass", ...attributes.keys(), ...copied]);
}

/** A mirrored entry shows the lock of whichever server it came from in one form. */
export function withLock(attributes: Attributes, values: Lookup, { mirror }: Scope): Attributes {
  if (!mirror?.copies(LOCK)) return attributes;
  const lock = LOCK_FLAGS.flatMap(values).map(lockOfFlag).find(Boolean);
  return lock ? { ...attributes, [LOCK]: [lock] } : attributes;
}

export function attributesOf(values: Lookup, names: Iterable<string>): Attributes {
  const attributes: Record<string, readonly Value[]> = {};
  for (const name of names) {
    const found = values(name);
    if (found.length > 0) attributes[name] = found;
  }
  return attributes;
}

/** Empty values are left out, and so is the empty DN that stands in for a group's members. */
export function lookupIn(fields: readonly Field[]): Lookup {
  return (name) => {
    const { attribute } = describe(name);
    let values: Value[] | undefined;
    for (const field of fields) {
      if (field.attribute !== attribute) continue;
      if (field.isRange) {
        throw new ObjectError(`${field.name} is only a part of ${name}. Export all of its values.`);
      }
      const value = readValue(field);
      if (value === "") continue;
      // Most attributes have one value, and a `push` to an empty list would make room for 17.
      if (values) values.push(value);
      else values = [value];
    }
    return values && values.length > 1 ? [...new Set(values)] : (values ?? NO_VALUES);
  };
}

/** The values that a read will show once `set` is written. */
export function lookupAfter(fields: readonly Field[], set: Attributes): Lookup {
  const before = lookupIn(fields);
  return (name) => {
    const values = set[name];
    if (!values) return before(name);
    const readsAsSent = !describe(name).isBinary && values.every(isText);
    return readsAsSent ? values : values.map((value) => asRead(name, value)).filter(Boolean);
  };
}

function isText(value: Value): boolean {
  return value !== "" && !isBytes(value);
}

export function fieldsNamed(fields: readonly Field[], name: string): Field[] {
  const { attribute } = describe(name);
  return fields.filter((field) => field.attribute === attribute);
}
