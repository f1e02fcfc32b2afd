import { changeFor, objectionTo } from "../../engine/plan/gate.ts";
import { mendingIn } from "../../engine/plan/mending.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { digestOf } from "../../model/ids.ts";
import type { SavedChange } from "../../model/plan.ts";
import type { ListKind } from "../../model/work.ts";
import { getSavedChanges } from "../../store/records/plans.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import type { Planned } from "../export/planned.ts";
import { Refusals } from "./refusals.ts";

/** Under a saved plan, keeps back each write that is not part of it. */
export async function withinPlan(batch: Batch, wanted: readonly Planned[]) {
  const { table, run, space, type } = batch;
  const { plan } = run.request;
  if (plan === undefined) return wanted;
  const ids = wanted.map(({ identity }) => identity.id);
  const changes = await getSavedChanges(table, plan, space.id, [...ids, ...idsIn(batch)]);
  const refusals = await Refusals.open(batch, plan, changes);
  const written = new Set<string>();

  const permitted = wanted.flatMap((write) => {
    const { intent, identity, before: account } = write;
    const link = identity.links[space.slot];
    const isLinked = account !== undefined && link?.anchor === account.anchor;
    const isProvisioned = isLinked && link.by === "provisioning";
    const values = valuesOf(type, identity);
    const attempt = { space, intent, values, account, isLinked, isProvisioned };
    const planned = changeFor(attempt, changes.get(identity.id) ?? []);
    const subject = planned?.id ?? unplannedSubject(write);
    const reason = objectionTo(attempt, planned);
    if (!reason) {
      written.add(subject);
      return write;
    }
    const name = account ? nameOf(account) : (planned?.name ?? labelOf(type, identity));
    refusals.add(subject, listFor(write), write.retry.task, {
      type: intent.change.type,
      name,
      reason,
    });
    keepItem(batch, identity.id, planned);
    const mending = account && planned && mendingIn(space, intent, account, planned);
    // What is left is looked at again: it may turn out to be as planned.
    return mending ? { ...write, intent: mending, sequel: write.sequel ?? write.retry.task } : [];
  });
  refusals.close(written);
  return permitted;
}

/** A restoration is listed beside whatever else is refused for the identity. */
function unplannedSubject({ identity, intent, before }: Planned): string {
  return intent.restores && before ? `${identity.id}#${digestOf(before.anchor, 16)}` : identity.id;
}

function listFor({ retry, intent }: Planned): ListKind {
  if (retry.step === "restore") return "refusedRestorations";
  if (retry.step === "restoreReferences") return "refusedReferences";
  return intent.change.type === "add" ? "refusedCreations" : "refusedUpdates";
}

/** A refusal settles no fault. But nobody must step aside for an account that will not move. */
function keepItem({ cases }: Batch, id: string, planned: SavedChange | undefined): void {
  if (!planned?.newName || !cases.waitsFor(id, planned.newName)) cases.keep(id);
}
