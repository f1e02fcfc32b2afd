import type { Space } from "../../config/topology.ts";
import { isFact } from "../../model/facts.ts";
import { digestOf } from "../../model/ids.ts";
import type { PlannedValues, SavedChange } from "../../model/plan.ts";
import type { StagedObject } from "../../model/records.ts";
import {
  type Attributes,
  changedAttributes,
  except,
  exceptByKey,
  NO_VALUES,
  type Value,
  withValues,
} from "../../model/values.ts";
import { isMembership, keyFor } from "../accounts/members.ts";

// How a plan sees an account and its sources, when it is made and again when it is applied.

export const UNTOUCHED: PlannedValues = { remove: NO_VALUES, add: NO_VALUES, via: NO_VALUES };

/** The attributes that we write, with what we sent in place of a server's spelling or hash of it. */
export function writtenPart(space: Space, object: StagedObject | undefined): Attributes {
  const isWritten = (name: string) =>
    flowTo(space, name) || name in space.disabled || space.mirror?.copies(name);
  const all = Object.entries(withValues(object?.attributes ?? {}, object?.sent ?? {}));
  return Object.fromEntries(all.filter(([name]) => isWritten(name)));
}

export function differences(before: Attributes, after: Attributes): [string, PlannedValues][] {
  return changedAttributes(before, after).map((name) => {
    const [was, is] = [before[name], after[name]];
    return [name, { remove: except(was, is), add: except(is, was), via: NO_VALUES }];
  });
}

/**
 * Stays the same through every planned write. References are left out, since a server may mend them
 * by itself as soon as we rename or delete what they point to.
 */
export function restDigest(space: Space, held: Attributes, planned: SavedChange["attributes"]) {
  const rest = Object.entries(held)
    .filter(([name]) => !holdsReferences(space, name))
    .map(([name, values]) => {
      const { remove, add, via } = planned[name] ?? UNTOUCHED;
      return [name, except(values, [...remove, ...add, ...via])] as const;
    });
  return digestOfAttributes(rest);
}

/** Covers the values that the space's exports read. A reference counts as an id, whatever its name. */
export function sourceDigest({ outbound }: Space, values: Attributes): string {
  const isRead = (name: string) =>
    outbound.inputs.includes(name) || (outbound.copiesAll && !isFact(name));
  return digestOfAttributes(Object.entries(values).filter(([name]) => isRead(name)));
}

export function holdsReferences(space: Space, attribute: string): boolean {
  return isMembership(attribute) || flowTo(space, attribute)?.reference !== undefined;
}

/** Those of an attribute's `values` that are not among `others`, in whatever spelling. */
export function beyond(
  space: Space,
  attribute: string,
  values: readonly Value[],
  others: readonly Value[] | undefined,
): readonly Value[] {
  const flow = flowTo(space, attribute);
  return exceptByKey(values, others, flow && keyFor(space, flow));
}

export function flowTo({ outbound }: Space, attribute: string) {
  return outbound.flows.find(({ to }) => to === attribute);
}

function digestOfAttributes(attributes: readonly (readonly [string, readonly Value[]])[]): string {
  const texts = attributes
    .filter(([, values]) => values.length > 0)
    .map(([name, values]) => JSON.stringify([name, values.toSorted()]));
  return digestOf(texts.sort().join(), 16);
}
