import { isNumbered } from "../../engine/accounts/numbering.ts";
import { creationAmong, hasSameSource } from "../../engine/plan/gate.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { REASONS, type SavedChange } from "../../model/plan.ts";
import type { Identity } from "../../model/records.ts";
import type { Value } from "../../model/values.ts";
import { getSavedChanges } from "../../store/records/plans.ts";
import { unrivalled, type Wish } from "../auxiliary-sync/unique.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { Refusals } from "./refusals.ts";

/**
 * Under a saved plan, unique values are not chosen again, since the order of namesakes would decide.
 * Each identity gets those that were planned, or is refused and takes none from anyone else.
 */
export async function chooseAsPlanned(
  batch: Batch,
  plan: string,
  wishes: ReadonlyMap<Identity, readonly Wish[]>,
): Promise<Map<Wish, Value>> {
  const { table, space, type, cases } = batch;
  const changes = await getSavedChanges(table, plan, space.id, idsIn(batch));
  const creationOf = ({ id }: Identity) => creationAmong(changes.get(id) ?? [], id);
  const claims = [...wishes.values()].flat().flatMap((wish) => {
    const value = plannedFor(batch, wish, creationOf(wish.identity));
    return value === undefined ? [] : { wish, value };
  });
  const granted = await unrivalled(batch, claims);

  const refusals = await Refusals.open(batch, plan, changes);
  for (const [identity, own] of wishes) {
    if (own.every((wish) => granted.has(wish))) continue;
    const planned = creationOf(identity);
    const name = planned?.name ?? labelOf(type, identity);
    const reason = objectionToCreating(batch, identity, planned) ?? REASONS.taken;
    const { id } = identity;
    refusals.add(planned?.id ?? id, "refusedCreations", { id }, { type: "add", name, reason });
    cases.keep(identity.id);
  }
  return granted;
}

/** Only a value that the rules could have given counts. */
function plannedFor(batch: Batch, wish: Wish, planned: SavedChange | undefined): Value | undefined {
  const { identity, flow, wanted } = wish;
  if (objectionToCreating(batch, identity, planned)) return undefined;
  const former = identity.unique?.[batch.space.slot]?.[flow.to];
  const values = planned?.attributes[flow.to]?.add;
  return values?.find((value) => value === former || isNumbered(value, wanted, flow.maxLength));
}

function objectionToCreating(
  { space, type }: Batch,
  identity: Identity,
  planned: SavedChange | undefined,
) {
  if (!planned) return REASONS.unplanned;
  if (planned.type !== "add") return REASONS.account;
  return hasSameSource(space, valuesOf(type, identity), planned) ? undefined : REASONS.source;
}
