import { NO_VALUES } from "../../model/values.ts";
import type { Flow, Reference } from "../rules.ts";
import { assignmentsOf, type StatedDirection } from "../stated/direction.ts";
import { firstOfEach, flowTo, type StatedFlow } from "../stated/flows.ts";
import { attributesUsed, distinct, nameOf } from "../stated/part.ts";
import { isSetOnce, type StatedSpace } from "../stated/space.ts";
import { copiedBy, drawsOn, type StatedValue } from "../stated/value.ts";
import { formulaOf } from "./formulas.ts";
import { type Metaverse, referredTypes } from "./metaverse.ts";

/** All that gives one attribute its values. */
interface Destination {
  readonly to: string;
  /** Absent if only mappings do. */
  readonly flow?: StatedFlow;
  readonly values: readonly StatedValue[];
}

const LONGEST_LOGON_NAME = 20;
const NEVER_APPLIES = { inputs: [], evaluate: () => NO_VALUES, applies: () => false };

export function importFlows({ inbound, type }: StatedSpace, metaverse: Metaverse): Flow[] {
  return destinationsOf(inbound).map((destination) =>
    flowOf(destination, referredTypes(metaverse, type, destination.to)),
  );
}

export function exportFlows(space: StatedSpace, metaverse: Metaverse): Flow[] {
  return destinationsOf(space.outbound).map((destination) => {
    const copied = destination.values.flatMap(copiedBy).map(nameOf);
    const types = distinct(copied.flatMap((name) => referredTypes(metaverse, space.type, name)));
    const { flow } = destination;
    return {
      ...flowOf(destination, types),
      once: flow !== undefined && isSetOnce(flow, space),
      sameSuffixAs: flow?.options.sameSuffixAs?.toLowerCase(),
      maxLength: flow?.options.maxLength ?? maxLengthOf(destination.to, space),
      uniqueInParent: flow?.options.uniqueIn && true,
      leaves: leavesOf(destination, types.length > 0, space),
    };
  });
}

function maxLengthOf(attribute: string, { object }: StatedSpace): number | undefined {
  const isGroup = [object.objectClass].flat().some((name) => name?.toLowerCase() === "group");
  return attribute === "samaccountname" && !isGroup ? LONGEST_LOGON_NAME : undefined;
}

function destinationsOf(direction: StatedDirection): Destination[] {
  const assignments = assignmentsOf(direction);
  return firstOfEach(assignments.map(({ target }) => target))
    .map(nameOf)
    .map((to) => ({
      to,
      flow: flowTo(direction.flows, to),
      values: assignments.filter(({ target }) => nameOf(target) === to),
    }));
}

function flowOf(destination: Destination, types: readonly string[]): Flow {
  const { to, flow } = destination;
  const { once = false, unique = false, secret = false } = flow?.options ?? {};
  return {
    ...(flow ? { ...formulaOf(flow), applies: flow.applies } : NEVER_APPLIES),
    to,
    sources: distinct(flow?.sources.flatMap(attributesUsed).map(nameOf) ?? []),
    once,
    unique,
    secret,
    reference: types.length > 0 ? referenceOf(destination, types) : undefined,
  };
}

function referenceOf({ flow, values }: Destination, types: readonly string[]): Reference {
  const copies = values.flatMap(({ sources }) => sources).filter(({ copies }) => copies);
  const [first, ...others] = copies;
  return {
    types,
    by: flow?.options.by?.toLowerCase(),
    candidates:
      first && others.length === 0
        ? first.run
        : (attributes) => distinct(copies.flatMap(({ run }) => run(attributes))),
  };
}

function leavesOf(
  { to, flow }: Destination,
  isReference: boolean,
  { inbound }: StatedSpace,
): Flow["leaves"] {
  if (flow?.options.merge) return "foreign";
  if (!isReference) return undefined;
  const isImported = assignmentsOf(inbound).some((value) => drawsOn(value, to));
  return (flow?.options.keepUnmanaged ?? isImported) ? "unmanaged" : undefined;
}
