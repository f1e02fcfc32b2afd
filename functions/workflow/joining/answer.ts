import { opposite } from "../../engine/joining/join.ts";
import { unlink } from "../../engine/joining/links.ts";
import { hasVanished } from "../../engine/rules/scope.ts";
import { ObjectError } from "../../model/errors.ts";
import type { AmbiguousItem, Decision } from "../../model/inbox.ts";
import { LINKED_BY_HAND } from "../../model/manual-join.ts";
import type { Side } from "../../model/records.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { disownedKey, getDisowned } from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { accountsOf, linkedIdentities } from "../batch/links.ts";
import { inboundViews } from "../references/inbound.ts";
import { pair } from "./pairing.ts";

/** Acts on a person's answer to an ambiguous join. */
export async function settleJoin(
  context: SpaceContext,
  item: AmbiguousItem,
  { candidate }: Decision,
) {
  const subject = item.retry.task.id;
  if (candidate === undefined) return disown(context, item.side, [subject], item.terms);
  const [anchor, id] = item.side === "object" ? [subject, candidate] : [candidate, subject];
  // If it can no longer be done, the case stays in the inbox as it is now.
  if (!(await linkByHand(context, anchor, id))) return;
  const others = item.candidates.map((other) => other.id).filter((other) => other !== candidate);
  await disown(context, opposite(item.side), others, item.terms);
}

/** Notes that these keys do not identify these records, so the same case is not raised again. */
async function disown(
  { table, space, ledger }: SpaceContext,
  side: Side,
  ids: readonly string[],
  terms: readonly string[],
): Promise<void> {
  const known = await getDisowned(table, space.id, side, ids);
  for (const id of ids) {
    const all = new Set([...(known.get(id) ?? []), ...terms]);
    ledger.writeFirst(put(disownedKey(space.id, side, id), [...all]));
  }
}

async function linkByHand(context: SpaceContext, anchor: string, id: string): Promise<boolean> {
  const { table, space, type, ledger } = context;
  const object = (await getObjects(table, space.id, [anchor])).get(anchor);
  const identity = (await getIdentities(table, [id])).get(id);
  if (!object || object.missing || !identity || (identity.departed && !space.project)) return false;
  const owner = (await linkedIdentities(table, space, [object])).get(anchor);
  if (owner?.id === id) return true;
  const account = (await accountsOf(table, space, [identity])).get(id);
  if ((owner && !owner.departed) || (account && !hasVanished(space, account, context.asOf)))
    return false;

  // An account that we disabled for a leaver is enabled for the one who takes it over.
  const inherited = owner?.links[space.slot];
  const viewOf = await inboundViews(context, [{ object, identity }]);
  try {
    pair(
      context,
      { object, identity, by: LINKED_BY_HAND, disabled: inherited?.disabled },
      viewOf(object),
    );
  } catch (error) {
    if (error instanceof ObjectError) return false;
    throw error;
  }
  if (owner) ledger.saveIdentity(type, owner, unlink(type, owner, space, context.asOf));
  return true;
}
