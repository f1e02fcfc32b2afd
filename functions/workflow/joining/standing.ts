import type { Party } from "../../engine/joining/join.ts";
import { hasVanished } from "../../engine/rules/scope.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { LINKED_BY_HAND } from "../../model/manual-join.ts";
import type { Batch } from "../batch/batch.ts";
import { inboundViews } from "../references/inbound.ts";
import type { Neighbourhood } from "./neighbourhood.ts";
import { pair } from "./pairing.ts";

/** Links again the objects that a person once linked, and that have been away. Gives their anchors. */
export async function renewLinks(
  batch: Batch,
  around: Neighbourhood,
  unlinked: readonly Party[],
): Promise<Set<string>> {
  const { space, type, cases, asOf } = batch;
  const wishes = unlinked.flatMap(({ id: anchor }) => {
    const [object, id] = [around.objects.get(anchor), around.rulings.get(anchor)?.identity];
    return object && id && !hasVanished(space, object, asOf) ? { object, id } : [];
  });
  const parties = await around.load(
    "identity",
    wishes.map(({ id }) => id),
  );
  const free = new Set(parties.filter(({ linked }) => !linked).map(({ id }) => id));
  // If the identity has been forgotten, the join rules apply again.
  const pairs = wishes.flatMap(({ object, id }) => {
    const identity = around.identities.get(id);
    return identity ? { object, identity, by: LINKED_BY_HAND } : [];
  });
  if (pairs.length === 0) return new Set();

  const viewOf = await inboundViews(batch, pairs);
  for (const found of pairs) {
    const { object, identity } = found;
    const retry = { step: "join", task: { id: object.anchor } } as const;
    const label = `${space.connector} ${nameOf(object)}`;
    if (free.delete(identity.id)) {
      cases.attempt(
        retry,
        () => label,
        () => pair(batch, found, viewOf(object)),
      );
    } else {
      cases.fail(
        retry,
        `${label} was linked by hand to ${labelOf(type, identity)}, who has left or has another by now. Link it anew, or lift the rulings on it.`,
      );
    }
  }
  return new Set(pairs.map(({ object }) => object.anchor));
}
