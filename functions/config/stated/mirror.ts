import { travellingName } from "../../model/locks.ts";
import { PLACE } from "../../model/mirror.ts";
import { isLeftToServer } from "../../model/server-maintained.ts";
import { mayHoldSecrets } from "../names.ts";
import type { FlowOptions } from "../schema/values.ts";
import type { Context } from "./context.ts";
import { assignmentsOf, type StatedDirection } from "./direction.ts";
import { firstOfEach, flowTo, impliedFlow } from "./flows.ts";
import { distinct, type Mention, nameOf, namesAt } from "./part.ts";
import { type StatedSpace, secretsIn } from "./space.ts";
import { type StatedType, secretsOf } from "./type.ts";

/** Spells out what `mirror.secret` stands for. */
export function withMirroredSecrets(space: StatedSpace, context: Context): StatedSpace {
  const { mirror } = space.object;
  if (typeof mirror !== "object") return space;
  const secrets = namesAt([...space.path, "mirror", "secret"], mirror.secret);
  return withCopies(space, () => secrets, { secret: true }, context);
}

/** Settles which attributes a mirror copies. */
export function withMirror(space: StatedSpace, type: StatedType, context: Context): StatedSpace {
  const { mirror } = space.object;
  if (!mirror) return space;
  const { omit = [], secret = [] } = mirror === true ? {} : mirror;
  const unmirrored = [
    ...[...omit, ...secret].map((name) => travellingName(name.toLowerCase())),
    ...secretsIn(space),
    ...secretsOf(type),
    ...type.declared.filter(({ refersTo }) => refersTo.length > 0).map(nameOf),
    ...Object.values(PLACE),
  ];
  const settled = { ...space, unmirrored: distinct(unmirrored).sort() };
  // What a mapping alone sets would get a flow that never applies, in place of the mirror's copy.
  const assigned = (direction: StatedDirection) =>
    assignmentsOf(direction)
      .map(({ target }) => target)
      .filter((name) => mirrors(settled, nameOf(name)));
  return withCopies(settled, assigned, {}, context);
}

export function mirrors({ unmirrored }: StatedSpace, attribute: string): boolean {
  if (!unmirrored || mayHoldSecrets(attribute) || isLeftToServer(attribute)) return false;
  const [withoutOptions = attribute] = attribute.split(";", 1);
  return !unmirrored.includes(attribute) && !unmirrored.includes(withoutOptions);
}

/** In each direction in which a mirror copies, adds a flow for each of some names that has none. */
function withCopies(
  space: StatedSpace,
  namesFor: (direction: StatedDirection) => readonly Mention[],
  options: FlowOptions,
  context: Context,
): StatedSpace {
  function extended(direction: StatedDirection): StatedDirection {
    const implied = firstOfEach(namesFor(direction))
      .filter((name) => !flowTo(direction.flows, nameOf(name)))
      .map((name) => impliedFlow(name, { from: name.spelling, ...options }, context));
    return { ...direction, flows: [...direction.flows, ...implied] };
  }
  const { object, inbound, outbound } = space;
  return {
    ...space,
    inbound: object.project ? extended(inbound) : inbound,
    outbound: object.provision ? extended(outbound) : outbound,
  };
}
