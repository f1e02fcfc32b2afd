import { isDeepStrictEqual } from "node:util";
import { isIn } from "../../config/kinds/scim-fields.ts";
import { attributePath } from "../../config/kinds/scim-paths.ts";
import type { Edit } from "../../model/change.ts";
import type { Attributes, Value } from "../../model/values.ts";
import type { Collection, Slot } from "./collection.ts";
import { attributeIn, valuesIn } from "./decode.ts";
import { revised, singleOf, slotNamed } from "./encode.ts";
import { type Json, listOf } from "./json.ts";
import { equals } from "./listing.ts";
import type { Profile } from "./profile.ts";

export interface Operation {
  readonly op: "add" | "remove" | "replace";
  readonly path: string;
  readonly value?: unknown;
}

export type Delta = Pick<Edit, "add" | "remove">;

export function patchOf(operations: readonly Operation[]): Json {
  return { schemas: ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], Operations: operations };
}

/**
 * Servers disagree on a filtered path that matches nothing, and on the removal of what is absent.
 * So for those writes the resource is read first, and the operations are ones that all agree on.
 */
export function needsLook(set: Attributes, collection: Collection): boolean {
  return Object.entries(set).some(
    ([name, values]) => values.length === 0 || slotNamed(name, collection).inList,
  );
}

/** No two have the same path. `held` is the resource, where it `needsLook`. */
export function operationsFor(set: Attributes, collection: Collection, held?: Json): Operation[] {
  const operations: Operation[] = [];
  const lists = new Map<string, { before: unknown; after: unknown }>();
  for (const [name, values] of Object.entries(set)) {
    const slot = slotNamed(name, collection);
    if (slot.inList) {
      const before = listOf(attributeIn(held, slot));
      const path = attributePath(slot);
      lists.set(path, { before, after: revised(lists.get(path)?.after ?? before, slot, values) });
    } else if (values.length > 0 || valuesIn(held, slot).length > 0 || isIn(slot, "active")) {
      operations.push(singleOperation(slot, values));
    }
  }
  for (const [path, { before, after }] of lists) {
    if (isDeepStrictEqual(before, after)) continue;
    operations.push(setting(path, listOf(after).length > 0 ? after : undefined));
  }
  return operations;
}

/** The operations of each request that it takes. Access is taken away first. */
export function memberRequests({ add, remove }: Delta, profile: Profile): Operation[][] {
  const itemsOf = (ids: readonly Value[]) => ids.map((value) => ({ value }));
  const removals = chunksOf(remove, profile.membersInARequest).map((ids): Operation[] =>
    profile.removesByValue
      ? [{ op: "remove", path: "members", value: itemsOf(ids) }]
      : ids.map((id) => ({ op: "remove", path: `members[${equals("value", id)}]` })),
  );
  const additions = chunksOf(add, profile.membersInARequest).map((ids): Operation[] => [
    { op: "add", path: "members", value: itemsOf(ids) },
  ]);
  const requests = [...removals, ...additions];
  const fitInOne =
    !profile.removesByValue && add.length + remove.length <= profile.membersInARequest;
  return fitInOne && requests.length > 1 ? [requests.flat()] : requests;
}

function singleOperation(slot: Slot, values: readonly Value[]): Operation {
  const [path, value] = [attributePath(slot), singleOf(values, slot)];
  // The rest of a reference describes what its value points to, and must go with it.
  if (slot.sub === "value") return setting(path, value === undefined ? undefined : { value });
  return setting(slot.sub ? `${path}.${slot.sub}` : path, value);
}

function setting(path: string, value: unknown): Operation {
  return value === undefined ? { op: "remove", path } : { op: "replace", path, value };
}

function chunksOf(ids: readonly Value[], size: number): Value[][] {
  const count = Math.ceil(ids.length / size);
  return Array.from({ length: count }, (_, index) => ids.slice(index * size, (index + 1) * size));
}
