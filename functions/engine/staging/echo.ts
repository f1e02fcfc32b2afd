import type { Flow } from "../../config/rules.ts";
import type { IdentityType, Space } from "../../config/topology.ts";
import { type Identity, type StagedObject, unlessEmpty } from "../../model/records.ts";
import { type Attributes, except, NO_VALUES, type Value, withValues } from "../../model/values.ts";
import { originOf } from "../values/precedence.ts";

// The echo guard: what we wrote to a system is not that system's word until someone changes it.

export function oursIn({ ours, attributes }: StagedObject): readonly string[] {
  return ours === "all" ? Object.keys(attributes) : (ours ?? []);
}

/** Those of these attributes that hold the system's own word, if any do. */
export function ownWordsIn(object: StagedObject, names: readonly string[]) {
  const ours = oursIn(object);
  const isTheirs = (name: string) => !ours.includes(name) || object.ownWord?.[name];
  const theirs = names.filter((name) => object.attributes[name] && isTheirs(name));
  return theirs.length > 0 ? theirs : undefined;
}

/** An attribute's values, or what we sent if the system hides them, as it may a password. */
export function heldIn({ attributes, sent }: StagedObject, name: string): readonly Value[] {
  return attributes[name] ?? sent?.[name] ?? NO_VALUES;
}

/** Whether all that an import would read is what we last wrote. */
export function isEcho({ sources }: Flow, space: Space, object: StagedObject): boolean {
  if (!object.ours) return false;
  const ours = oursIn(object);
  const isOurs = (name: string) =>
    ours.includes(name) && !object.ownWord?.[name] && !isUnique(space, name);
  const hasOwnValue = (name: string) => !isOurs(name) && object.attributes[name] !== undefined;
  return sources.some(isOurs) && !sources.some(hasOwnValue);
}

/** The attributes that an import may read, or nothing if it would only hear our own echo. */
export function heardBy(flow: Flow, space: Space, object: StagedObject, attributes: Attributes) {
  const { placed } = object;
  const shared = placed ? flow.sources.filter((name) => placed[name]) : [];
  if (shared.length === 0) return isEcho(flow, space, object) ? undefined : attributes;
  const theirs = shared.map((name) => [name, except(attributes[name], placed?.[name])] as const);
  const hearsOnlyUs = theirs.every(([name, values]) => attributes[name] && values.length === 0);
  return hearsOnlyUs ? undefined : withValues(attributes, Object.fromEntries(theirs));
}

/**
 * What a system said in the attributes that we now overwrite with a form of that same word, such
 * as its address in lower case. Without it the value would lose its only source, and be cleared.
 */
export function wordToKeep(
  space: Space,
  type: IdentityType,
  identity: Identity,
  object: StagedObject,
  overwritten: readonly string[],
): Attributes | undefined {
  const kept: Record<string, readonly Value[]> = {};
  for (const { to, sources, leaves } of space.outbound.flows) {
    if (leaves || !overwritten.includes(to)) continue;
    if (!sources.some((name) => originOf(type, identity, name) === space.slot)) continue;
    const word = oursIn(object).includes(to) ? object.ownWord?.[to] : object.attributes[to];
    if (word) kept[to] = word;
  }
  return unlessEmpty(kept);
}

export function afterForeignChange(object: StagedObject, changed: readonly string[]): StagedObject {
  if (!object.ours || changed.length === 0) return object;
  return {
    ...object,
    ours: oursIn(object).filter((name) => !changed.includes(name)),
    ownWord: without(object.ownWord, changed),
    sent: without(object.sent, changed),
  };
}

export function without(attributes: Attributes | undefined, names: readonly string[]) {
  const rest = Object.entries(attributes ?? {}).filter(([name]) => !names.includes(name));
  return unlessEmpty(Object.fromEntries(rest));
}

function isUnique(space: Space, name: string): boolean {
  return space.outbound.flows.some((flow) => flow.unique && flow.to === name);
}
