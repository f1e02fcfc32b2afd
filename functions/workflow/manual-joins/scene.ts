import type { Space } from "../../config/topology.ts";
import type { Holding, Scene } from "../../engine/joining/directives.ts";
import { tenureIn } from "../../engine/joining/tenure.ts";
import { hasVanished } from "../../engine/rules/scope.ts";
import type { Directive } from "../../model/manual-join.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { historyOf } from "../../store/records/journal.ts";
import { getRulings } from "../../store/records/manual-joins.ts";
import { getObjects } from "../../store/records/objects.ts";
import { type Context, typeNamed } from "../batch/batch.ts";
import { accountsOf, linkedIdentities } from "../batch/links.ts";

/** Loads what a directive is about: to check it when it is given, and again to carry it out. */
export async function sceneOf(
  { table, topology, asOf: now }: Pick<Context, "table" | "topology" | "asOf">,
  space: Space,
  directive: Directive,
): Promise<Scene> {
  const { anchor, identity: id } = directive;
  const type = typeNamed(topology, space.type);
  const held = async (identity: Identity, object: StagedObject): Promise<Holding> => {
    const tenure = tenureIn(space, await historyOf(table, identity.id));
    return { type, space, identity, object, tenure };
  };

  const object = (await getObjects(table, space.id, [anchor])).get(anchor);
  const owner = object && (await linkedIdentities(table, space, [object])).get(anchor);
  const identity = id === undefined ? undefined : (await getIdentities(table, [id])).get(id);
  const other = identity && (await accountsOf(table, space, [identity])).get(identity.id);
  const isRival = other && other.anchor !== anchor && !hasVanished(space, other, now);
  return {
    directive,
    type,
    space,
    now,
    object,
    identity,
    ruling: (await getRulings(table, space.id, [anchor])).get(anchor),
    consents: (await getConsents(table, space.id, "inbound", [anchor])).get(anchor),
    holding: owner && (await held(owner, object)),
    rival: isRival ? await held(identity, other) : undefined,
  };
}
