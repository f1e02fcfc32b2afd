import { twinsOf } from "../../engine/joining/join.ts";
import { isReturnOf } from "../../engine/joining/links.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { projectedId } from "../../model/ids.ts";
import { PROJECTED_BY_HAND } from "../../model/manual-join.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getIdentities } from "../../store/records/identities.ts";
import type { Batch } from "../batch/batch.ts";
import { raiseAmbiguity } from "../joining/ambiguity.ts";
import type { Neighbourhood } from "../joining/neighbourhood.ts";
import { pair } from "../joining/pairing.ts";
import { inboundViews } from "../references/inbound.ts";
import { joinObjects } from "./join.ts";

/** Joins what can be joined, and makes an identity of each object that is left. */
export async function project(batch: Batch): Promise<void> {
  const { space, cases } = batch;
  const { around, unmatched } = await joinObjects(batch);

  await around.loadHolders("object", unmatched);
  const objects: StagedObject[] = [];
  for (const subject of unmatched) {
    const twins = !around.standsAlone(subject.id) && twinsOf(subject, around.lookUp);
    const object = around.objects.get(subject.id);
    if (twins)
      raiseAmbiguity(batch, around, subject, twins, { step: "join", task: { id: subject.id } });
    else if (object) objects.push(object);
  }

  const found = await identitiesFor(batch, around, objects);
  const viewOf = await inboundViews(batch, found, batch);
  for (const { object, identity, isNew } of found) {
    const by = around.standsAlone(object.anchor) ? PROJECTED_BY_HAND : "projection";
    const projection = { object, identity, by };
    cases.attempt(
      { step: "join", task: { id: object.anchor } },
      () => `${space.connector} ${nameOf(object)}`,
      () => pair(batch, projection, viewOf(object), isNew),
    );
  }
}

/** An anchor that returns gets its identity back; one that now means someone else gets a new one. */
async function identitiesFor(
  { table, space, type }: Batch,
  around: Neighbourhood,
  objects: readonly StagedObject[],
) {
  const found: { object: StagedObject; identity: Identity; isNew: boolean }[] = [];
  let waiting = objects;
  for (let incarnation = 0; waiting.length > 0; incarnation++) {
    const tries = new Map(
      waiting.map((object) => [projectedId(space.id, object.anchor, incarnation), object]),
    );
    const taken = await getIdentities(table, tries.keys());
    const next = [];
    for (const [id, object] of tries) {
      const known = taken.get(id);
      const isApart = around.rulings.get(object.anchor)?.apart.includes(id);
      if (isApart || (known && !isReturnOf(type, known, space, object))) next.push(object);
      else
        found.push({
          object,
          identity: known ?? { id, type: type.name, links: {} },
          isNew: !known,
        });
    }
    waiting = next;
  }
  return found;
}
