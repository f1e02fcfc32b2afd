import type { FirstPassword } from "../../config/kinds/ldap.ts";
import type { Space } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import {
  and,
  attributesIn,
  equal,
  type Filter,
  not,
  parseFilter,
  present,
} from "../../model/filter.ts";
import type { Value } from "../../model/values.ts";
import { CLOCKS } from "../changed-at.ts";
import type { Mirror } from "../mirrors.ts";
import { requiredMembersOf } from "../required-members.ts";
import { type Locking, mirrorLocks } from "./accounts/locks.ts";
import { requirePasswordsPossible } from "./accounts/prerequisites.ts";
import { UNFINISHED } from "./accounts/unfinished.ts";
import { isReference, USUAL_REFERENCES } from "./active-directory-references.ts";
import { isBackLink } from "./back-links.ts";
import type { ServerSettings } from "./endpoint.ts";
import type { Field, Fields } from "./fields.ts";
import type { Reading } from "./reading.ts";
import type { Server } from "./server.ts";
import { Vocabulary } from "./vocabulary.ts";

/** The objects of one type, with every name checked against the server's schema. */
export interface Scope {
  readonly type: string;
  readonly base: string;
  /** Where to look for existing accounts, if not in the whole naming context. */
  readonly lookUnder?: string;
  readonly mirror?: Mirror;
  readonly createsParents: boolean;
  readonly classFilter: Filter;
  /** The class, and the `filter` of the settings. It leaves out unfinished accounts. */
  readonly filter: Filter;
  /** The settings have a `filter`. */
  readonly isNarrowed: boolean;
  readonly isActiveDirectory: boolean;
  readonly firstPassword?: FirstPassword;
  /** Only a mirror may have none. */
  readonly classes: readonly string[];
  /** The member attributes that those classes do not allow to be empty. */
  readonly requiredMembers: readonly string[];
  /** The same for other classes, as the entries of a mirror have. */
  requiredMembersOf(classes: readonly string[]): string[];
  readonly anchor: Field;
  readonly anchorReading?: Reading;
  /** The anchor is not the id by which the server's logs name an entry. */
  readonly hasOwnAnchor: boolean;
  readonly stamps: readonly Field[];
  /** Those that say when an entry changed, finest first. Empty unless the space is timed. */
  readonly clocks: readonly Field[];
  /** Those whose values can change with no write to the entry, and so are part of its stamp. */
  readonly references: readonly Field[];
  /** A server may hash these, or hide them. */
  readonly secrets: readonly string[];
  /** The attributes that flows write. */
  readonly exported: readonly string[];
  /** Absent unless a mirror copies locks. */
  readonly locking?: Locking;
  readonly fields: Fields;
}

export function scopeOf(
  space: Space,
  settings: ServerSettings,
  server: Server,
  stamps: readonly string[],
): Scope {
  const object = settings.objects[space.objectType];
  const classes = [object?.objectClass ?? []].flat();
  const [readClass] = classes;
  if (!object || !(readClass || space.mirror)) {
    throw new RejoinError(`${space.id} has no \`objectClass\`.`);
  }
  const vocabulary = new Vocabulary(space, settings.url, server);
  for (const name of classes) vocabulary.requireClass(name);
  const narrowing = object.filter === undefined ? undefined : parseFilter(object.filter);
  for (const name of narrowing ? attributesIn(narrowing) : []) vocabulary.typeOf(name);
  for (const [key, spelling] of space.attributes) vocabulary.name(key, spelling);
  if (space.mirror) vocabulary.name("objectclass", "objectClass");
  if (space.mirror && server.isActiveDirectory) vocabulary.addKnown(USUAL_REFERENCES);
  const locking = space.mirror && mirrorLocks(vocabulary, space.mirror, space.attributes, server);

  if (!object.anchor && !server.schema.attribute(server.anchor)) {
    const advice = `Set \`anchor\` in ${space.id} to an attribute that never changes.`;
    throw new RejoinError(`${settings.url} has no ${server.anchor}. ${advice}`);
  }
  const { firstPassword } = object;
  if (firstPassword) requirePasswordsPossible(space.id, classes, settings, server);
  for (const name of firstPassword?.send.flatMap((path) => path.split(".")) ?? []) {
    vocabulary.typeOf(name);
  }
  const conditions = [narrowing, firstPassword && not(UNFINISHED)].flatMap((one) => one ?? []);
  const { fields } = vocabulary;
  const anchor = vocabulary.add(object.anchor ?? server.anchor);
  const classFilter = readClass ? equal("objectClass", readClass) : present("objectClass");
  return {
    type: space.objectType,
    base: object.base,
    lookUnder: object.lookUnder,
    mirror: space.mirror,
    createsParents: space.provision?.createsParents === true,
    classFilter,
    filter: conditions.length > 0 ? and(classFilter, ...conditions) : classFilter,
    isNarrowed: narrowing !== undefined,
    isActiveDirectory: server.isActiveDirectory,
    firstPassword,
    classes,
    requiredMembers: requiredMembersAt(server, classes),
    requiredMembersOf: (others) => requiredMembersAt(server, others),
    anchor: anchor.field,
    anchorReading: anchor.reading,
    hasOwnAnchor: anchor.field !== fields.find(server.anchor),
    stamps: stamps.map((name) => vocabulary.add(name).field),
    clocks: space.timed ? vocabulary.addKnown(CLOCKS) : [],
    references: fields.all.filter((field) =>
      server.isActiveDirectory ? isReference(field) : isBackLink(field.description),
    ),
    secrets: space.secrets,
    exported: space.outbound.flows.map(({ to }) => to),
    locking,
    fields,
  };
}

/** 389 DS refuses an empty `uniqueMember`, and its schema demands none. */
function requiredMembersAt({ schema }: Server, classes: readonly string[]): string[] {
  return requiredMembersOf(classes).filter(
    (name) => name !== "uniquemember" || schema.demands("groupOfUniqueNames", name),
  );
}

/** What a read asks the server for. */
export function attributesOf({ fields, mirror }: Scope): string[] {
  const named = fields.all.map((field) => field.description);
  return mirror ? ["*", ...named] : named;
}

/** The server's name for the attribute that has this key. */
export function descriptionOf({ fields }: Scope, key: string): string {
  return fields.find(key)?.description ?? key;
}

export function anchoredBy({ anchor, anchorReading }: Scope, value: Value): Filter {
  return equal(anchor.description, anchorReading?.encode?.(value) ?? value);
}

/** The anchor of the entry that has this id in the server's logs, if that can be told. */
export function anchorFromId({ hasOwnAnchor, anchorReading }: Scope, id: Value): Value | undefined {
  if (hasOwnAnchor) return undefined;
  return anchorReading ? anchorReading.decode(id) : id;
}
