import type { Faults } from "../faults.ts";
import { suggestion } from "../nearest.ts";
import { assignmentsOf, type StatedDirection } from "../stated/direction.ts";
import { flowTo, type StatedFlow } from "../stated/flows.ts";
import { mirrors } from "../stated/mirror.ts";
import { nameOf } from "../stated/part.ts";
import { isSetOnce, type StatedSpace } from "../stated/space.ts";

/** Checks the attributes that event rules set and hold back. */
export function checkRules(space: StatedSpace, faults: Faults): void {
  const { inbound, outbound } = space;
  checkMappings(inbound, ({ options }) => Boolean(options.once), faults);
  checkMappings(outbound, (flow) => isSetOnce(flow, space), faults);
  checkAborts(inbound, "imported", space, faults);
  checkAborts(outbound, "exported", space, faults);
}

function checkMappings(
  { rules, flows }: StatedDirection,
  isOnce: (flow: StatedFlow) => boolean,
  faults: Faults,
): void {
  for (const { target } of rules.flatMap(({ apply }) => apply)) {
    const flow = flowTo(flows, nameOf(target));
    if (!flow || !isOnce(flow)) continue;
    const fault = `"${target.spelling}" is set only once, so a mapping cannot set it`;
    faults.ofValue(target.path, `${fault}; give its flow alternatives with "when" instead`);
  }
}

function checkAborts(
  direction: StatedDirection,
  flowed: string,
  space: StatedSpace,
  faults: Faults,
): void {
  const assignments = assignmentsOf(direction);
  const known = assignments.map(({ target }) => target.spelling);
  const named = direction.rules.flatMap(({ abort = [], approval }) => [
    ...(abort === "all" ? [] : abort),
    ...(approval?.attributes ?? []),
  ]);
  for (const attribute of named) {
    if (flowTo(assignments, nameOf(attribute)) || mirrors(space, nameOf(attribute))) continue;
    const { spelling, path } = attribute;
    faults.ofValue(
      path,
      `nothing is ${flowed} to "${spelling}" here; ${suggestion(spelling, known)}`,
    );
  }
}
