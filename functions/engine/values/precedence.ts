import type { IdentityType, MetaverseAttribute } from "../../config/topology.ts";
import type { Identity } from "../../model/records.ts";
import { type Attributes, exceptByKey, fold, NO_VALUES, type Value } from "../../model/values.ts";
import { addFactsOf } from "./facts.ts";

/** An identity's values, each by its attribute's authority, and the facts that its rules read. */
export function valuesOf(type: IdentityType, identity: Identity): Attributes {
  const values: Record<string, readonly Value[]> = {};
  for (const [name, attribute] of attributesOf(type, identity)) {
    const winning = winningValues(attribute, identity, name);
    if (winning.length > 0) values[name] = winning;
  }
  addFactsOf(type, identity, values);
  return values;
}

/** The slot that an attribute's values come from; of merged ones, the best-ranked. */
export function originOf(type: IdentityType, identity: Identity, name: string): string | undefined {
  const attribute = attributeNamed(type, name);
  return attribute && winnerOf(attribute, identity, name);
}

export function attributeNamed(type: IdentityType, name: string): MetaverseAttribute | undefined {
  return type.attributes.get(name) ?? type.others;
}

/**
 * Whether a slot's word on an attribute goes through `negotiation.ts`. Rank alone cannot tell an
 * edit from an old copy, so that is needed wherever two systems may each change what the other has.
 */
export function negotiates({ authority, twoWay }: MetaverseAttribute, slot: string): boolean {
  if (authority === "latest" || authority === "owner") return true;
  return twoWay.length > (authority === "merge" ? 0 : 1) && twoWay.includes(slot);
}

export function winningValues(attribute: MetaverseAttribute, identity: Identity, name: string) {
  if (attribute.authority !== "merge") {
    const slot = winnerOf(attribute, identity, name);
    return (slot !== undefined && offerOf(attribute, identity, name, slot)) || NO_VALUES;
  }
  return attribute.precedence.reduce((merged, slot) => {
    const isOver = identity.links[slot]?.idle && !identity.departed;
    return isOver ? merged : mergedWith(merged, offerOf(attribute, identity, name, slot));
  }, NO_VALUES);
}

/** To a server, a value in another case is the same one. The first spelling stays. */
export function mergedWith(values: readonly Value[], others = NO_VALUES): readonly Value[] {
  return values.concat(exceptByKey(others, values, fold));
}

export function winnerOf(attribute: MetaverseAttribute, identity: Identity, name: string) {
  const settled = identity.settled?.[name];
  if (settled && (attribute.authority === "latest" || attribute.authority === "owner")) {
    return settled.from;
  }
  let idle: string | undefined;
  for (const slot of attribute.precedence) {
    const offer = offerOf(attribute, identity, name, slot);
    if (!offer || (offer.length === 0 && !attribute.emptyWins.includes(slot))) continue;
    if (!identity.links[slot]?.idle) return slot;
    idle ??= slot;
  }
  return identity.departed ? idle : undefined;
}

function offerOf(attribute: MetaverseAttribute, identity: Identity, name: string, slot: string) {
  const settled = identity.settled?.[name];
  if (settled?.from === slot && negotiates(attribute, slot)) return settled.values;
  return identity.links[slot]?.values?.[name];
}

function attributesOf({ attributes, others }: IdentityType, { links, settled }: Identity) {
  if (!others) return attributes;
  const all = new Map(attributes);
  for (const offers of [settled, ...Object.values(links).map((link) => link.values)]) {
    for (const name in offers) if (!all.has(name)) all.set(name, others);
  }
  return all;
}
