import { isFact } from "../../model/facts.ts";
import { digestOf, without } from "../digest.ts";
import { identitySide } from "../stated/mentions.ts";
import { distinct } from "../stated/part.ts";
import type { StatedType } from "../stated/type.ts";
import type { IdentityType, Space } from "../topology.ts";
import { conditionOf } from "./formulas.ts";
import { keysOf, lentBy } from "./lookups.ts";
import type { Metaverse } from "./metaverse.ts";
import { groupingMeaning } from "./space-digests.ts";

export function compileType(
  stated: StatedType,
  everyType: readonly StatedType[],
  everySpace: readonly Space[],
  metaverse: Metaverse,
): IdentityType {
  const { name } = stated;
  const spaces = everySpace.filter(({ type }) => type === name);
  // Scripts read facts too, and only their compiled form says which.
  const inputs = [
    ...identitySide(stated).inputs,
    ...spaces.flatMap(({ outbound }) => outbound.inputs),
  ];
  const type = {
    name,
    attributes: metaverse.get(name)?.attributes ?? new Map(),
    others: metaverse.get(name)?.others,
    spaces,
    groupedBy: everySpace.filter(({ computed }) => computed?.of === name),
    owner: stated.owner?.map(({ slot, when, implied }) => ({
      slot: slot.spelling,
      implied,
      when: conditionOf(when),
    })),
    facts: distinct(inputs.filter(isFact)).sort(),
    keys: keysOf(name, everySpace, metaverse),
    lent: lentBy(name, everyType, metaverse),
  };
  return { ...type, digest: typeDigest(type, stated) };
}

export function ownerMeaning({ owner }: StatedType): unknown {
  return owner?.map(({ slot, when, implied }) => [slot.spelling, when?.meaning, implied]);
}

function typeDigest(type: Omit<IdentityType, "digest">, stated: StatedType): string {
  const { others, facts, keys, lent } = type;
  const attributes = [...type.attributes].map(([name, attribute]) => [
    name,
    { ...without(attribute, ["spelling"]), refersTo: attribute.refersTo.toSorted() },
  ]);
  return digestOf({
    attributes: Object.fromEntries(attributes),
    others,
    owner: ownerMeaning(stated),
    groupedBy: stated.groupedBy.map((space) => [space.connector, groupingMeaning(space)]),
    facts,
    keys,
    lent,
    joinKeys: type.spaces.map(({ slot, join }) => [
      slot,
      join.map(({ pairs }) => pairs.map((pair) => pair.metaverse)),
    ]),
    joinFilters: stated.spaces.map(({ join }) => join.map(({ when }) => when?.meaning)),
  });
}
