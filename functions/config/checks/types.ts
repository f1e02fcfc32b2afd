import type { Metaverse } from "../compile/metaverse.ts";
import type { Faults } from "../faults.ts";
import { likelyMeant, suggestion } from "../nearest.ts";
import { metaverseMentions } from "../stated/mentions.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedTopology } from "../stated/topology.ts";
import type { StatedType } from "../stated/type.ts";
import { checkImported } from "./lookups.ts";

export function checkTypes(
  { types, spaces }: StatedTopology,
  metaverse: Metaverse,
  faults: Faults,
): void {
  const projected = types.filter(isProjected).map(({ name }) => name);
  checkDistinctCase(spaces, faults);
  for (const type of types) {
    checkReferredTypes(type, [...metaverse.keys()], faults);
    if (!isProjected(type)) {
      // More about a type that cannot have identities would only add noise.
      reportUnprojected(type, projected, faults);
      continue;
    }
    checkSlots(type, faults);
    for (const mention of [...type.declared, ...metaverseMentions(type)]) {
      checkImported(mention, [type.name], metaverse, faults);
    }
  }
}

export function isProjected({ spaces }: StatedType): boolean {
  return spaces.some(({ object }) => object.project);
}

function checkDistinctCase(spaces: readonly StatedSpace[], faults: Faults): void {
  for (const { type, path } of spaces) {
    const first = spaces.find((space) => space.type.toLowerCase() === type.toLowerCase());
    if (!first || first.type === type) continue;
    faults.ofValue(path, `"${first.type}" and "${type}" differ only in case; spell both alike`);
  }
}

function reportUnprojected(
  { name, spaces: [first] }: StatedType,
  projected: readonly string[],
  faults: Faults,
): void {
  const meant = likelyMeant(name, projected);
  if (first) {
    const advice = meant ? `did you mean "${meant}"?` : 'add "project: true" to its source';
    const path = first.object.type ? [...first.path, "type"] : first.path;
    faults.ofValue(path, `no connector projects "${name}", so there would be none; ${advice}`);
  } else if (meant) {
    // A type may be declared ahead of its connectors, so only a near miss counts as a slip.
    faults.at(["metaverse", name], `no connector has the type "${name}"; did you mean "${meant}"?`);
  }
}

function checkReferredTypes(
  { declared }: StatedType,
  types: readonly string[],
  faults: Faults,
): void {
  for (const { spelling, path } of declared.flatMap(({ refersTo }) => refersTo)) {
    if (types.includes(spelling)) continue;
    faults.at(path, `there is no type "${spelling}"; ${suggestion(spelling, types)}`);
  }
}

function checkSlots({ declared, owner = [], spaces }: StatedType, faults: Faults): void {
  const slots = spaces.map(({ slot }) => slot);
  const named = [
    ...declared.flatMap(({ precedence }) => precedence),
    ...owner.map(({ slot }) => slot),
  ];
  for (const { spelling, path } of named) {
    if (slots.includes(spelling)) continue;
    faults.ofValue(
      path,
      `no connector "${spelling}" has this type; ${suggestion(spelling, slots)}`,
    );
  }
}
