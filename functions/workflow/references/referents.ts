import type { Reference } from "../../config/rules.ts";
import { keyTerm, nameKey } from "../../engine/joining/terms.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { Identity } from "../../model/records.ts";
import { fold, type Value } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { idsByTerm } from "../../store/records/term-index.ts";
import { type SpaceContext, typeNamed } from "../batch/batch.ts";
import { linkedIdentities } from "../batch/links.ts";
import { objectsNamed } from "../batch/names.ts";

/** Where references are resolved. It need not be in a run. */
export type Place = Pick<SpaceContext, "table" | "topology" | "space" | "type" | "asOf"> &
  Partial<Pick<SpaceContext, "runtime">>;

// A key has one holder, beside any stale hints.
const HOLDERS_OF_A_KEY = 20;

/** The form in which a system's references compare. */
export function referenceKey({ space }: Place, { by }: Reference, name: Value): string {
  return by ? fold(name) : nameKey(space, name);
}

/** The identities that a system's references stand for, by `referenceKey`. Leavers are included. */
export function referents(place: Place, reference: Reference, keys: readonly string[]) {
  const { by, types } = reference;
  return by ? withKeys(place, types, by, keys) : withAccountsNamed(place, types, keys);
}

/** The main kinds of account that a reference in this connector can name. */
export function spacesFor({ topology, space }: Place, types: readonly string[]) {
  return types.flatMap((type) =>
    topology.spaces.filter((other) => other.slot === space.connector && other.type === type),
  );
}

async function withAccountsNamed(place: Place, types: readonly string[], keys: readonly string[]) {
  const found = new Map<string, Identity>();
  for (const space of spacesFor(place, types)) {
    const named = await objectsNamed(
      place.table,
      space,
      keys.filter((key) => !found.has(key)),
    );
    const owners = await linkedIdentities(place.table, space, named.values());
    for (const [key, { anchor }] of named) {
      const owner = owners.get(anchor);
      if (owner) found.set(key, owner);
    }
  }
  return found;
}

/** A key that two identities share points to neither. */
async function withKeys(
  place: Place,
  types: readonly string[],
  by: string,
  keys: readonly string[],
) {
  const { table, topology } = place;
  const holders = new Map(keys.map((key): [string, Identity[]] => [key, []]));
  for (const type of types) {
    const terms = keys.map((key) => keyTerm(by, key));
    const ids = await idsByTerm(table, terms, type, HOLDERS_OF_A_KEY);
    for (const identity of (await getIdentities(table, ids.flat())).values()) {
      const values = identity.departed ? [] : valuesOf(typeNamed(topology, type), identity)[by];
      for (const key of new Set(values?.map(fold))) holders.get(key)?.push(identity);
    }
  }
  return new Map(
    [...holders].flatMap(([key, [sole, rival]]) => (sole && !rival ? [[key, sole] as const] : [])),
  );
}
