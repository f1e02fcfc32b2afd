import type { Space } from "../../config/topology.ts";
import { nameKey } from "../../engine/joining/terms.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import type { Reversal } from "../../model/reversal.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { accountsOf, linkedIdentities } from "../batch/links.ts";
import { objectsNamed } from "../batch/names.ts";

/** An account, and the identity to record its writes for; or why it cannot be restored. */
export type Whereabouts =
  | { readonly object: StagedObject; readonly identity: Identity; readonly reason?: undefined }
  | { readonly reason: string };

export const GONE = { reason: "it has been deleted since" };

/** Loads the accounts that these identities' reversals are about. */
export async function whereaboutsOf(
  { table, space }: SpaceContext,
  byIdentity: ReadonlyMap<string, readonly Reversal[]>,
): Promise<(id: string, reversal: Reversal) => Whereabouts> {
  const identities = await getIdentities(table, byIdentity.keys());
  const linked = await accountsOf(table, space, identities.values());
  const reversals = [...byIdentity.values()].flat();
  const objects = await getObjects(
    table,
    space.id,
    reversals.map(({ anchor }) => anchor),
  );
  const unlinked = reversals.filter(({ undo }) => !undo);
  const formerNames = unlinked.flatMap((reversal) => formerNameIn(space, reversal) ?? []);
  const named = await objectsNamed(table, space, formerNames);
  const owners = await linkedIdentities(table, space, [...objects.values(), ...named.values()]);

  function accountOf(id: string, reversal: Reversal): StagedObject | undefined {
    const byAnchor = objects.get(reversal.anchor);
    if (!anchorFollowsName(space)) return byAnchor;
    if (reversal.undo) return linked.get(id) ?? byAnchor;
    return byAnchor ?? named.get(nameKey(space, formerNameIn(space, reversal) ?? ""));
  }

  return (id, reversal) => {
    if (reversal.deleted) return { reason: "it was deleted, which cannot be taken back" };
    const object = accountOf(id, reversal);
    if (!object || object.missing) return GONE;
    const identity = (reversal.undo ? undefined : owners.get(object.anchor)) ?? identities.get(id);
    if (!identity) return { reason: "its person has been forgotten" };
    if (reversal.undo && object.anchor !== linked.get(id)?.anchor) {
      return { reason: "it has been unlinked since" };
    }
    if (object.excluded && !object.putOutside) return { reason: "it has left the scope" };
    return { object, identity };
  };
}

/** Then to rename an account back also changes its anchor. */
function anchorFollowsName({ anchor, wholeFile, outbound }: Space): boolean {
  return anchor === undefined ? wholeFile : outbound.flows.some(({ to }) => to === anchor);
}

function formerNameIn({ anchor = "" }: Space, { name, changes }: Reversal): string | undefined {
  return name?.before ?? changes[anchor]?.before[0];
}
