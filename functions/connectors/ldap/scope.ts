import { likelyMeant } from "../../config/nearest.ts";
import type { Space } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { and, attributesIn, equal, type Filter, parseFilter } from "../../model/filter.ts";
import type { Value } from "../../model/values.ts";
import { requiredMembersOf } from "../required-members.ts";
import { activeDirectoryReading } from "./active-directory.ts";
import { isReference } from "./active-directory-references.ts";
import type { ServerSettings } from "./endpoint.ts";
import { type Field, Fields, typeNameOf } from "./fields.ts";
import type { Reading } from "./reading.ts";
import type { Server } from "./server.ts";

/** The objects of one type, with every name checked against the server's schema. */
export interface Scope {
  readonly type: string;
  readonly base: string;
  readonly classFilter: Filter;
  /** The class, and the `filter` of the settings. */
  readonly filter: Filter;
  readonly classes: readonly string[];
  /** The member attributes that those classes do not allow to be empty. */
  readonly requiredMembers: readonly string[];
  readonly anchor: Field;
  readonly anchorReading?: Reading;
  /** The anchor is not the id by which the server's logs name an entry. */
  readonly hasOwnAnchor: boolean;
  readonly stamps: readonly Field[];
  /** Those whose values can change with no write to the entry, and so are part of its stamp. */
  readonly references: readonly Field[];
  readonly fields: Fields;
}

/** A server ignores a name that it does not know, so a typo would read as "no value". */
export function scopeOf(
  space: Space,
  settings: ServerSettings,
  server: Server,
  stamps: readonly string[],
): Scope {
  const object = settings.objects[space.objectType];
  const [readClass, ...otherClasses] = [object?.objectClass ?? []].flat();
  if (!object || !readClass) throw new RejoinError(`${space.id} has no \`objectClass\`.`);
  const { schema } = server;

  function unknown(kind: string, name: string, known: string[]): RejoinError {
    const problem = `${space.id} names the ${kind} "${name}", which ${settings.url} does not have.`;
    const meant = likelyMeant(name, known);
    const advice = meant ? `Did you mean "${meant}"?` : "Remove it, or extend the server's schema.";
    return new RejoinError(`${problem} ${advice}`);
  }

  const classes = [readClass, ...otherClasses];
  const strange = classes.find((name) => !schema.hasClass(name));
  if (strange) throw unknown("object class", strange, schema.classNames());

  function typeOf(spelling: string) {
    const type = schema.attribute(typeNameOf(spelling));
    if (!type) throw unknown("attribute", typeNameOf(spelling), schema.attributeNames());
    return type;
  }
  const narrowing = object.filter === undefined ? undefined : parseFilter(object.filter);
  if (narrowing) attributesIn(narrowing).forEach(typeOf);

  const fields = new Fields();
  function addField(spelling: string): { field: Field; reading?: Reading } {
    const name = spelling.toLowerCase();
    const reading = server.isActiveDirectory ? activeDirectoryReading(name) : undefined;
    const stored = reading?.attribute ?? spelling;
    return { field: fields.add(typeOf(stored), stored, reading?.binary), reading };
  }
  for (const [key, spelling] of space.attributes) {
    const { field, reading } = addField(spelling);
    field.keys.push(key);
    if (reading) field.readings.set(key, reading);
  }

  if (!object.anchor && !schema.attribute(server.anchor)) {
    const advice = `Set \`anchor\` in ${space.id} to an attribute that never changes.`;
    throw new RejoinError(`${settings.url} has no ${server.anchor}. ${advice}`);
  }
  const anchor = addField(object.anchor ?? server.anchor);
  const classFilter = equal("objectClass", readClass);
  return {
    type: space.objectType,
    base: object.base,
    classFilter,
    filter: narrowing ? and(classFilter, narrowing) : classFilter,
    classes,
    requiredMembers: requiredMembersOf(classes),
    anchor: anchor.field,
    anchorReading: anchor.reading,
    hasOwnAnchor: anchor.field !== fields.find(server.anchor),
    stamps: stamps.map((name) => addField(name).field),
    references: server.isActiveDirectory ? fields.all.filter(isReference) : [],
    fields,
  };
}

/** What a read asks the server for. */
export function attributesOf({ fields }: Scope): string[] {
  return fields.all.map((field) => field.description);
}

export function anchoredBy({ anchor, anchorReading }: Scope, value: Value): Filter {
  return equal(anchor.description, anchorReading?.encode?.(value) ?? value);
}

/** The anchor of the entry that has this id in the server's logs, if that can be told. */
export function anchorFromId({ hasOwnAnchor, anchorReading }: Scope, id: Value): Value | undefined {
  if (hasOwnAnchor) return undefined;
  return anchorReading ? anchorReading.decode(id) : id;
}
