import type { Flow } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import type { Edit } from "../../model/change.ts";
import { dnKey } from "../../model/dn.ts";
import type { StagedObject } from "../../model/records.ts";
import {
  except,
  exceptByKey,
  fold,
  type KeyOf,
  NO_VALUES,
  union,
  type Value,
} from "../../model/values.ts";
import { nameKey } from "../joining/terms.ts";

// Attributes that are written a value at a time: members, and those that we share with others.

/** Servers refuse much larger requests, so more than this takes several writes. */
export const VALUES_IN_A_WRITE = 5000;

const MEMBERSHIP = /^(unique)?members?(uid)?$/;

export function isMembership(attribute: string): boolean {
  return MEMBERSHIP.test(attribute);
}

/** Whether an attribute holds a list, and not one reference such as a manager, or plain values. */
export function isList(flow: Flow, held = NO_VALUES, wanted = NO_VALUES): boolean {
  if (flow.leaves === "foreign" || isMembership(flow.to)) return true;
  return flow.reference !== undefined && Math.max(held.length, wanted.length) > 1;
}

/** The form in which the values of an attribute compare, where that is not exactly. */
export function keyFor(space: Space, { reference, to }: Flow): KeyOf | undefined {
  if (reference) return reference.by ? undefined : (name) => nameKey(space, name);
  return space.mirror && to.endsWith("member") ? dnKey : undefined;
}

/** What an attribute should hold, or nothing if it does. Values that stay keep their spelling. */
export function reconciled(
  space: Space,
  flow: Flow,
  object: StagedObject,
  wanted: readonly Value[],
  isManaged: (name: Value) => boolean,
): readonly Value[] | undefined {
  const held = object.attributes[flow.to] ?? NO_VALUES;
  const keyOf = keyFor(space, flow);
  const [lacking, spare] = [except(wanted, held), except(held, wanted)];
  const missing = exceptByKey(lacking, spare, keyOf);
  const extra = exceptByKey(spare, lacking, keyOf);
  const replaces = !flow.leaves || (missing.length > 0 && !isList(flow, held, wanted));
  const staying = replaces
    ? NO_VALUES
    : exceptByKey(extra, object.placed?.[flow.to], keyOf ?? fold).filter(
        (value) => flow.leaves === "foreign" || !isManaged(value),
      );
  // To a server, someone else's value in another case is the same one.
  const add = exceptByKey(missing, staying, keyOf ?? fold);
  const remove = except(extra, staying);
  return add.length + remove.length > 0 ? except(held, remove).concat(add) : undefined;
}

/**
 * The values that we answer for: those that are wanted, and those of ours that have yet to go. A
 * merge does not claim a value that someone else put there first.
 */
export function placedFor(
  space: Space,
  flow: Flow,
  object: StagedObject,
  wanted: readonly Value[],
) {
  const [held = NO_VALUES, placed] = [object.attributes[flow.to], object.placed?.[flow.to]];
  const keyOf = keyFor(space, flow) ?? fold;
  const theirs = flow.leaves === "foreign" ? exceptByKey(held, placed, keyOf) : NO_VALUES;
  const former = except(placed, wanted);
  const gone = exceptByKey(former, held, keyOf);
  return union(exceptByKey(wanted, theirs, keyOf), except(former, gone));
}

/** The next write on the way from one list to another. Access is taken away first. */
export function editBetween(held = NO_VALUES, wanted = NO_VALUES) {
  const [allAdded, allRemoved] = [except(wanted, held), except(held, wanted)];
  const remove = allRemoved.slice(0, VALUES_IN_A_WRITE);
  const add = allAdded.slice(0, VALUES_IN_A_WRITE - remove.length);
  const edit: Edit = {
    add,
    remove,
    wasEmpty: held.length === 0,
    becomesEmpty: held.length - remove.length + add.length === 0,
  };
  return { edit, isPartial: add.length + remove.length < allAdded.length + allRemoved.length };
}
