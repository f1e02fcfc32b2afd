import { assignmentsOf, partsOf } from "./direction.ts";
import { attributesUsed, keyAt, type Mention, namesAt, type Part, whole } from "./part.ts";
import type { StatedSpace } from "./space.ts";
import type { StatedType } from "./type.ts";

/** All that a space computes from one of its objects. */
export function objectSide({ join, inbound }: StatedSpace): Part {
  return whole([...join.flatMap(({ keys, filter }) => [...keys, filter]), ...partsOf(inbound)]);
}

/** All that is computed from an identity of a type. */
export function identitySide({ spaces, owner = [], groupedBy }: StatedType): Part {
  return whole([
    ...spaces.flatMap(({ join, outbound, naming }) => [
      ...join.map(({ when }) => when),
      ...partsOf(outbound),
      ...naming.flatMap(({ when, parent }) => [when, parent]),
    ]),
    ...owner.map(({ when }) => when),
    ...groupedBy.flatMap(({ grouping }) => [grouping?.by, grouping?.when]),
  ]);
}

export function connectorMentions(space: StatedSpace): Mention[] {
  const { object, path } = space;
  return [
    ...namesAt([...path, "anchor"], object.anchor),
    ...attributesUsed(objectSide(space)),
    ...assignmentsOf(space.outbound).map(({ target }) => target),
    ...Object.keys(object.disabled ?? {}).map((key) => keyAt([...path, "disabled"], key)),
    ...namesAt([...path, "script", "reads"], object.script?.reads),
  ];
}

export function metaverseMentions(type: StatedType): Mention[] {
  return [
    ...type.spaces
      .flatMap(({ join }) => join.flatMap(({ keys }) => keys))
      .map(({ target }) => target),
    ...importedMentions(type),
    ...attributesUsed(identitySide(type)),
  ];
}

export function importedMentions({ spaces }: StatedType): Mention[] {
  return spaces.flatMap(({ inbound }) => assignmentsOf(inbound)).map(({ target }) => target);
}
