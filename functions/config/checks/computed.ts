import { type Metaverse, referredTypes } from "../compile/metaverse.ts";
import type { Faults } from "../faults.ts";
import { suggestion } from "../nearest.ts";
import { connectorMentions } from "../stated/mentions.ts";
import { type Mention, nameOf } from "../stated/part.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedTopology } from "../stated/topology.ts";
import type { StatedType } from "../stated/type.ts";
import { drawsOn } from "../stated/value.ts";
import { isProjected } from "./types.ts";

const GROUP_ATTRIBUTES = ["name", "members"];

export function checkGroupings(
  { spaces, types }: StatedTopology,
  metaverse: Metaverse,
  faults: Faults,
): void {
  for (const space of spaces) {
    if (!space.grouping) continue;
    checkAttributes(space, faults);
    const fault = memberTypeFault(space.grouping.of, types.filter(isProjected));
    if (fault) faults.ofValue(space.grouping.of.path, fault);
    else checkMembers(space, space.grouping.of.spelling, metaverse, faults);
  }
}

function memberTypeFault({ spelling }: Mention, types: readonly StatedType[]): string | undefined {
  const type = types.find(({ name }) => name === spelling);
  if (!type) {
    const known = types.map(({ name }) => name);
    return `no connector projects "${spelling}"; ${suggestion(spelling, known)}`;
  }
  // Groups that are made of computed groups could go on making each other without end.
  if (!type.spaces.some(({ grouping }) => grouping)) return undefined;
  return `"${spelling}" has computed groups itself; group a type that has none`;
}

function checkAttributes(space: StatedSpace, faults: Faults): void {
  for (const mention of connectorMentions(space)) {
    if (GROUP_ATTRIBUTES.includes(nameOf(mention))) continue;
    const { spelling, path } = mention;
    faults.ofValue(
      path,
      `a computed group has no "${spelling}"; ${suggestion(spelling, GROUP_ATTRIBUTES)}`,
    );
  }
  for (const key of space.join.flatMap(({ keys }) => keys)) {
    if (drawsOn(key, "members"))
      faults.at(key.target.path, '"members" is a reference; join on "name"');
  }
}

function checkMembers(
  { inbound, type }: StatedSpace,
  of: string,
  metaverse: Metaverse,
  faults: Faults,
): void {
  for (const flow of inbound.flows) {
    const { target, options, pathOf } = flow;
    const types = referredTypes(metaverse, type, nameOf(target));
    if (drawsOn(flow, "members") && !types.includes(of)) {
      faults.at(
        target.path,
        `"members" points to ${of}; declare "${target.spelling}" with "ref: ${of}"`,
      );
    } else if (types.length > 0 && drawsOn(flow, "name")) {
      faults.at(
        target.path,
        `"${target.spelling}" is a reference; only "members" can be copied to it`,
      );
    }
    if (options.by) faults.ofValue(pathOf("by"), 'computed members need no "by"; remove it');
  }
}
