import type { ScimSettings } from "../../config/kinds/scim.ts";
import { type Field, fieldsOf, isIn, resourceOf } from "../../config/kinds/scim-fields.ts";
import type { ResourceType } from "../../config/kinds/scim-paths.ts";
import type { Space } from "../../config/topology.ts";
import { profileOf } from "./profile.ts";

export interface Slot extends Field {
  /** Its `where` only says what type a new item gets. */
  readonly takesAnyItem: boolean;
}

/** The users or the groups of a server, as one space sees them. */
export interface Collection {
  readonly type: string;
  readonly resource: ResourceType;
  /** Such as `/Users`. */
  readonly path: string;
  /** Those that the rules name, by their names in lower case. */
  readonly slots: ReadonlyMap<string, Slot>;
  /** The name of the one that holds a group's members, if the rules have it. */
  readonly members?: string;
  readonly timed: boolean;
}

export function collectionOf(settings: ScimSettings, space: Space): Collection {
  const { objectType, attributes, timed } = space;
  const object = settings.objects[objectType] ?? {};
  const resource = resourceOf(objectType, object);
  const { hasOneEmail } = profileOf(settings);
  const slots = new Map<string, Slot>();
  for (const [name, field] of fieldsOf(objectType, object)) {
    const takesAnyItem = hasOneEmail && isIn(field, "emails") && field.where?.value === "work";
    if (attributes.has(name)) slots.set(name, { ...field, takesAnyItem });
  }
  const collection = { type: objectType, resource, path: `/${resource}s`, slots, timed };
  return { ...collection, members: nameFor(collection, "members.value") };
}

/** The name by which the rules know a path, if they use it. */
export function nameFor({ slots }: Pick<Collection, "slots">, path: string): string | undefined {
  for (const [name, slot] of slots) if (slot.path.toLowerCase() === path.toLowerCase()) return name;
  return undefined;
}

export function pathOf({ path }: Collection, id: string): string {
  return `${path}/${encodeURIComponent(id)}`;
}
