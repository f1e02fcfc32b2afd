import type { Space } from "../../config/topology.ts";
import { nameKey } from "../../engine/joining/terms.ts";
import { hasSameSource, isAsSeen, isFulfilled } from "../../engine/plan/gate.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { REASONS, type Refusal, type SavedChange, type StoredChange } from "../../model/plan.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getProposals } from "../../store/records/brake.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { put } from "../../store/records/json.ts";
import { getRefusals, refusalKey, savedChangesIn } from "../../store/records/plans.ts";
import type { Batch } from "../batch/batch.ts";
import { itemsOn } from "../batch/cases.ts";
import { accountsOf } from "../batch/links.ts";
import { objectsNamed } from "../batch/names.ts";

/** The last step of a run under a plan: lists the planned changes that have not happened. */
export async function closePlan(batch: Batch): Promise<void> {
  const { table, run, space, tasks, ledger } = batch;
  const { plan } = run.request;
  // The tasks were left by a run that was cut off.
  if (plan === undefined) return;
  for (const { id: lane } of tasks) {
    for await (const { changes, removals } of savedChangesIn(table, plan, space.id, lane)) {
      await listUndone(batch, plan, changes);
      for (const removal of removals) ledger.writeAfterwards(removal);
      await ledger.commit();
    }
  }
}

async function listUndone(batch: Batch, plan: string, changes: readonly StoredChange[]) {
  const { table, run, space, ledger } = batch;
  const identities = await getIdentities(table, idsOf(changes));
  const accountOf = await accountsIn(batch, changes, identities);
  const undone = changes.filter((planned) => !isFulfilled(space, accountOf(planned), planned));
  const reasonOnRecord = await reasonsOnRecord(batch, plan, undone);
  for (const planned of undone) {
    const { id, identity, type, name } = planned;
    const account = accountOf(planned);
    const recorded = reasonOnRecord(planned);
    // Nothing stood in the way of the deletion, so this is the account that was made in its place.
    if (planned.replaced && account?.written?.effect === "add" && !recorded) continue;
    const reason = recorded ?? likelyReason(batch, planned, identities.get(identity), account);
    const partly = account?.written?.epoch === run.epoch || undefined;
    const refusal: Refusal = { space: space.id, type, name, reason, partly };
    ledger.writeFirst(put(refusalKey(plan, space.id, id), refusal));
  }
}

/** Finds the account that each change is about, which need not be the one that its identity has now. */
async function accountsIn(
  { table, space }: Batch,
  changes: readonly SavedChange[],
  identities: ReadonlyMap<string, Identity>,
) {
  const linked = await accountsOf(table, space, identities.values());
  const loose = changes.filter(({ identity, unlinked }) => unlinked || !linked.has(identity));
  const named = await objectsNamed(
    table,
    space,
    loose.flatMap((planned) => namesOf(space, planned)),
  );
  return (planned: SavedChange): StagedObject | undefined => {
    const own = linked.get(planned.identity);
    if (planned.type === "delete") return own;
    const found = namesOf(space, planned).flatMap((name) => named.get(nameKey(space, name)) ?? []);
    if (planned.unlinked) return found[0];
    return own ?? found.find((object) => isFulfilled(space, object, planned));
  };
}

/** The last first. Without a DN, a new value in the anchor is a new name. */
function namesOf({ anchor = "", namedBy }: Space, { name, newName, attributes }: SavedChange) {
  const last = namedBy === "anchor" ? attributes[anchor]?.add[0] : newName;
  return last === undefined ? [name] : [last, name];
}

/** What the gate, the inbox or the brake has to say. */
async function reasonsOnRecord(batch: Batch, plan: string, changes: readonly StoredChange[]) {
  const { table, space } = batch;
  const ids = idsOf(changes);
  const [refusals, faults, matches, exports, creations] = await Promise.all([
    getRefusals(
      table,
      plan,
      space.id,
      changes.map(({ id }) => id),
    ),
    itemsOn(batch, "export", ids),
    itemsOn(batch, "match", ids),
    getProposals(table, space.id, "exports", ids),
    getProposals(table, space.id, "creations", ids),
  ]);
  return ({ id: change, identity: id }: StoredChange) =>
    refusals.get(change)?.reason ??
    (faults.get(id) ?? matches.get(id))?.summary ??
    (exports.has(id) || creations.has(id) ? REASONS.held : undefined);
}

function likelyReason(
  { space, type }: Batch,
  planned: SavedChange,
  identity: Identity | undefined,
  account: StagedObject | undefined,
): string {
  if (planned.type === "add") {
    if (account && identity?.links[space.slot]?.by !== "provisioning") return REASONS.appeared;
  } else if (!account || account.missing || !isAsSeen(space, account, planned)) {
    return REASONS.account;
  }
  const isSame = identity && hasSameSource(space, valuesOf(type, identity), planned);
  return isSame || planned.type === "delete" ? REASONS.uncalledFor : REASONS.source;
}

function idsOf(changes: readonly SavedChange[]): string[] {
  return changes.map(({ identity }) => identity);
}
