import { hasSameSource, isAsSeen, isFulfilled } from "../../engine/plan-gate.ts";
import { valuesOf } from "../../engine/precedence.ts";
import { nameKey } from "../../engine/terms.ts";
import { REASONS, type Refusal, type SavedChange } from "../../model/plan.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getProposals } from "../../store/records/brake.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { put } from "../../store/records/json.ts";
import { getRefusals, refusalKey, savedChangesIn } from "../../store/records/plans.ts";
import type { Batch } from "../batch.ts";
import { itemsOn } from "../cases.ts";
import { accountsOf } from "../links.ts";
import { objectsNamed } from "../names.ts";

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

async function listUndone(batch: Batch, plan: string, changes: readonly SavedChange[]) {
  const { table, run, space, ledger } = batch;
  const identities = await getIdentities(table, idsOf(changes));
  const accounts = await accountsOf(table, space, identities.values());
  const undone = await unlessUnlinked(
    batch,
    changes.filter((planned) => !isFulfilled(space, accounts.get(planned.identity), planned)),
    accounts,
  );
  const reasonOnRecord = await reasonsOnRecord(batch, plan, idsOf(undone));
  for (const planned of undone) {
    const { identity: id, type, name } = planned;
    const account = accounts.get(id);
    const reason = reasonOnRecord(id) ?? likelyReason(batch, planned, identities.get(id), account);
    const partly = account?.written?.epoch === run.epoch || undefined;
    const refusal: Refusal = { space: space.id, type, name, reason, partly };
    ledger.writeFirst(put(refusalKey(plan, space.id, id), refusal));
  }
}

/** The planned write may itself have put the account out of scope, and so have ended its link. */
async function unlessUnlinked(
  { table, space }: Batch,
  changes: readonly SavedChange[],
  linked: ReadonlyMap<string, StagedObject>,
): Promise<SavedChange[]> {
  const finalName = ({ name, newName }: SavedChange) => newName ?? name;
  const named = await objectsNamed(table, space, changes.map(finalName));
  return changes.filter(
    (planned) =>
      linked.has(planned.identity) ||
      !isFulfilled(space, named.get(nameKey(space, finalName(planned))), planned),
  );
}

/** What the gate, the inbox or the brake has to say. */
async function reasonsOnRecord(batch: Batch, plan: string, ids: readonly string[]) {
  const { table, space } = batch;
  const [refusals, faults, matches, exports, creations] = await Promise.all([
    getRefusals(table, plan, space.id, ids),
    itemsOn(batch, "export", ids),
    itemsOn(batch, "match", ids),
    getProposals(table, space.id, "exports", ids),
    getProposals(table, space.id, "creations", ids),
  ]);
  return (id: string) =>
    refusals.get(id)?.reason ??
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
