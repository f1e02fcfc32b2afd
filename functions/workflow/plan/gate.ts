import { nameOf } from "../../engine/facts.ts";
import { labelOf } from "../../engine/labels.ts";
import { objectionTo } from "../../engine/plan-gate.ts";
import { mendingIn } from "../../engine/plan-mending.ts";
import { valuesOf } from "../../engine/precedence.ts";
import type { SavedChange } from "../../model/plan.ts";
import { getSavedChanges } from "../../store/records/plans.ts";
import type { Batch } from "../batch.ts";
import type { Planned } from "../export/planned.ts";
import { Refusals } from "./refusals.ts";

/** Under a saved plan, keeps back each write that is not part of it. */
export async function withinPlan(batch: Batch, wanted: readonly Planned[]) {
  const { table, run, space, type } = batch;
  const { plan } = run.request;
  if (plan === undefined) return wanted;
  const ids = wanted.map(({ identity }) => identity.id);
  const changes = await getSavedChanges(table, plan, space.id, ids);
  const refusals = await Refusals.open(batch, plan);

  const permitted = wanted.flatMap((write) => {
    const { intent, identity, before: account } = write;
    const planned = changes.get(identity.id);
    const isProvisioned = identity.links[space.slot]?.by === "provisioning";
    const values = valuesOf(type, identity);
    const reason = objectionTo({ space, intent, values, account, isProvisioned }, planned);
    if (!reason) return write;
    const name = account ? nameOf(account) : (planned?.name ?? labelOf(type, identity));
    refusals.add(write.retry.task, { type: intent.change.type, name, reason });
    keepItem(batch, identity.id, planned);
    const mending = account && planned && mendingIn(space, intent, account, planned);
    // What is left is looked at again: it may turn out to be as planned.
    return mending ? { ...write, intent: mending, sequel: write.sequel ?? write.retry.task } : [];
  });
  refusals.close(new Set(permitted.map(({ identity }) => identity.id)));
  return permitted;
}

/** A refusal settles no fault. But nobody must step aside for an account that will not move. */
function keepItem({ cases }: Batch, id: string, planned: SavedChange | undefined): void {
  if (!planned?.newName || !cases.waitsFor(id, planned.newName)) cases.keep(id);
}
