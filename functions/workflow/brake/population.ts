import { isMembership } from "../../engine/accounts/members.ts";
import type { HazardKind } from "../../model/hazard.ts";
import type { StagedObject } from "../../model/records.ts";
import { scanObjects } from "../../store/records/objects.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { linkedIdentities } from "../batch/links.ts";

/** How many objects or memberships a kind of hazard could hit, counted only as far as it matters. */
export async function populationFor(
  context: SpaceContext,
  kind: HazardKind,
  enough: number,
): Promise<number> {
  const { table, space } = context;
  let population = 0;
  for await (const objects of scanObjects(table, space.id)) {
    // Any object can vanish, but we write only to linked ones.
    const owners =
      kind === "gone" || kind === "created"
        ? undefined
        : await linkedIdentities(table, space, objects);
    for (const object of objects) {
      if (owners && !owners.has(object.anchor)) continue;
      population += kind === "removed" ? membershipsIn(context, object) : 1;
    }
    if (population >= enough) break;
  }
  return population;
}

function membershipsIn({ space }: SpaceContext, { attributes }: StagedObject): number {
  const namesMembers = (name: string) =>
    isMembership(name) ||
    space.outbound.flows.some(({ to, reference }) => reference && to === name);
  const lists = Object.entries(attributes).filter(([name]) => namesMembers(name));
  return lists.reduce((sum, [, members]) => sum + members.length, 0);
}
