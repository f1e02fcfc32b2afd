import { fact, subjectsOf } from "../../model/facts.ts";
import type { Faults } from "../faults.ts";
import { dnFault } from "../names.ts";
import { partsOf } from "../stated/direction.ts";
import { objectSide } from "../stated/mentions.ts";
import { type Part, type Use, whole } from "../stated/part.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedType } from "../stated/type.ts";

const OLD = "old values, as old() and changed() do";
const CALLS = new Map([
  [fact.event, "event()"],
  [fact.direction, "direction()"],
  [fact.owner, "owner()"],
  [fact.native, "native()"],
]);

// These decide what is linked and who owns it, so they must not depend on a link or on one change.
const BEYOND_AN_IDENTITY = ["event()", OLD, "native()"];
const BEYOND_AN_OBJECT = [...BEYOND_AN_IDENTITY, "direction()", "owner()", "ref()"];

/** Checks that each value and condition reads only what is known where it is evaluated. */
export function checkReach({ spaces, owner = [], groupedBy }: StatedType, faults: Faults): void {
  function refuse(
    subject: string,
    parts: readonly (Part | undefined)[],
    beyond: readonly string[],
  ) {
    for (const use of whole(parts).uses) {
      const call = callOf(use);
      if (call === undefined || !beyond.includes(call)) continue;
      faults.ofValue(use.path, `${subject} cannot read ${call}; use attributes instead`);
    }
  }
  for (const space of spaces) {
    const { inbound, outbound, join } = space;
    refuse('"scope.import"', [inbound.scope, inbound.period], BEYOND_AN_OBJECT);
    refuse(
      "a join key",
      join.flatMap(({ keys, filter }) => [...keys, filter]),
      BEYOND_AN_OBJECT,
    );
    refuse("an import", partsOf(inbound), ["ref()"]);
    refuse('"scope.export"', [outbound.scope, outbound.period], BEYOND_AN_IDENTITY);
    refuse(
      'the "when" of a join',
      join.map(({ when }) => when),
      BEYOND_AN_IDENTITY,
    );
    checkPlaces(space, faults);
  }
  refuse(
    '"owner"',
    owner.map(({ when }) => when),
    [...BEYOND_AN_IDENTITY, "owner()"],
  );
  refuse(
    "a computed group",
    groupedBy.flatMap(({ grouping }) => [grouping?.by, grouping?.when]),
    BEYOND_AN_IDENTITY,
  );
}

function callOf({ kind, spelling }: Use): string | undefined {
  if (kind === "borrowed") return "ref()";
  if (kind !== "fact") return undefined;
  return subjectsOf("old", [spelling]).length > 0 ? OLD : CALLS.get(spelling);
}

/** A place that is not written as the space names its objects would silently match none. */
function checkPlaces(space: StatedSpace, faults: Faults): void {
  const hasDns = space.object.base !== undefined;
  for (const { kind, spelling, path } of objectSide(space).uses) {
    if (kind === "under" && !hasDns) {
      faults.ofValue(path, 'these objects have no DN to be "under"; use "filter" or an expression');
    }
    const fault = kind === "entry" && hasDns && dnFault(spelling);
    if (fault) faults.ofValue(path, fault);
  }
}
