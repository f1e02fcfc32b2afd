import type { IdentityType } from "../../config/topology.ts";
import { ObjectError } from "../../model/errors.ts";
import { fact } from "../../model/facts.ts";
import { faultOf } from "../../model/limits.ts";
import { type Identity, unlessEmpty } from "../../model/records.ts";
import { type Attributes, fold, NO_VALUES, type Value } from "../../model/values.ts";
import { derivedFacts } from "./derived-facts.ts";
import { valuesOf } from "./precedence.ts";
import { reconsider, withChosenOwner } from "./presence.ts";

/** What an identity's references lead to. Those who have departed are left out. */
export interface Surroundings {
  valuesOf(id: string): Attributes | undefined;
  /** The members of a group, if it is one. */
  membersOf(id: string, attribute: string): readonly Value[] | undefined;
  /** Whether its object in a slot that might take it over is missing. That delete must not spread. */
  hasVanished(id: string, slot: string): boolean;
}

/** Settles what depends on all of an identity's sources, on others or on the time. Throws `ObjectError`. */
export function derived(type: IdentityType, given: Identity, around: Surroundings, now: number) {
  const owned = withChosenOwner(type, given, now, (slot) => around.hasVanished(given.id, slot));
  const identity = reconsider(type, owned, now, given);
  const facts: Record<string, readonly Value[]> = {};
  if (!identity.departed) {
    const values = valuesOf(type, { ...identity, derived: undefined });
    const note = (name: string, found: readonly Value[]) => {
      if (found.length > 0) facts[name] = found;
    };
    const { borrowed, flattened } = derivedFacts(type);
    for (const { name, attribute, borrowed: lent } of borrowed) {
      const found = (values[attribute] ?? []).flatMap((id) => around.valuesOf(id)?.[lent] ?? []);
      note(name, [...new Set(found)]);
    }
    for (const { name, attribute } of flattened) {
      note(
        name,
        leavesOf(identity.id, values[attribute], (id) => around.membersOf(id, attribute)),
      );
    }
    for (const { id, computed } of type.groupedBy) {
      const known = { ...values, ...facts };
      if (!computed || computed.when?.holds(known) === false) continue;
      note(fact.groups(id), computed.by.evaluate(known).filter(namesAGroup));
    }
  }
  return { ...identity, derived: unlessEmpty(facts) };
}

/** Each group is entered once, so groups that contain each other come to an end. */
function leavesOf(
  root: string,
  members = NO_VALUES,
  membersOf: (id: string) => readonly Value[] | undefined,
): Value[] {
  const reached = new Set([root, ...members]);
  const leaves = [];
  for (const id of reached) {
    if (id === root) continue;
    const inner = membersOf(id);
    if (!inner) leaves.push(id);
    for (const member of inner ?? NO_VALUES) reached.add(member);
  }
  return leaves;
}

function namesAGroup(name: Value): boolean {
  const anchor = fold(name);
  if (faultOf({ anchor, attributes: {} })) {
    throw new ObjectError("the name of its group is too long, or holds a control character");
  }
  return anchor !== "";
}
