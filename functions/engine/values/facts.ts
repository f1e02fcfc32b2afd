import type { IdentityType, Space } from "../../config/topology.ts";
import type { Entry } from "../../model/change.ts";
import { extended } from "../../model/extended.ts";
import { fact, isFact } from "../../model/facts.ts";
import { oncePer } from "../../model/once-per.ts";
import type { Identity } from "../../model/records.ts";
import { type Attributes, NO_VALUES, type Value } from "../../model/values.ts";

// Puts facts among the attributes, but only for rules that read them: most read none.

const TRUE = ["TRUE"];

/** What a reference to this object holds. */
export function nameOf(object: Pick<Entry, "anchor" | "dn">): string {
  return object.dn ?? object.anchor;
}

/** An object as its scope, its join keys and its imports see it. */
export function readable(space: Space, entry: Entry): Attributes {
  if (!readsFactsOfObjects(space)) return entry.attributes;
  return extended(entry.attributes, {
    [fact.names]: [nameOf(entry)],
    [fact.direction]: ["import"],
  });
}

/** The same attributes, as the flows and rules of one link see them. */
export function inContext(
  type: IdentityType,
  space: Space,
  side: "inbound" | "outbound",
  identity: Identity,
  attributes: Attributes,
  by: string,
): Attributes {
  if (!space[side].inputs.some(isFact)) return attributes;
  return extended(attributes, {
    [fact.direction]: [side === "inbound" ? "import" : "export"],
    [fact.owner]: [ownerOf(type, identity) ?? space.slot],
    [fact.native]: by === "provisioning" ? NO_VALUES : TRUE,
  });
}

export function addFactsOf(
  type: IdentityType,
  identity: Identity,
  values: Record<string, readonly Value[]>,
): void {
  if (identity.derived) Object.assign(values, identity.derived);
  if (!readsFactsOfIdentities(type)) return;
  const owner = ownerOf(type, identity);
  if (owner === undefined) return;
  const slots = new Set([owner, ...sourcesOf(type, identity)]);
  values[fact.owner] = [owner];
  values[fact.names] = [...slots].flatMap((slot) => {
    const link = identity.links[slot];
    return link ? nameOf(link) : [];
  });
}

/** Where entries have no owner, rules still hear of the first source. */
function ownerOf(type: IdentityType, identity: Identity): string | undefined {
  return identity.owner ?? sourcesOf(type, identity)[0];
}

function sourcesOf({ spaces }: IdentityType, { links }: Identity): string[] {
  return spaces.flatMap(({ project, slot }) =>
    project && links[slot] && links[slot].by !== "provisioning" ? slot : [],
  );
}

const readsFactsOfObjects = oncePer(({ inbound, join }: Space) => {
  const keys = join.flatMap(({ pairs, filters }) => [
    filters.object,
    ...pairs.map((pair) => pair.connector),
  ]);
  const readers = [inbound, inbound.scope, inbound.period, ...keys];
  return inbound.rules.length > 0 || readers.some((reader) => reader?.inputs.some(isFact));
});

// A change of names is what a rule on the way out knows as a rename.
const readsFactsOfIdentities = oncePer(
  ({ facts, spaces }: IdentityType) =>
    [fact.owner, fact.names, fact.event].some((name) => facts.includes(name)) ||
    spaces.some(({ outbound }) => outbound.rules.length > 0),
);
