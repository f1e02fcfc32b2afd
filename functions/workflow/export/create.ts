import { creationFor } from "../../engine/accounts/provisioning.ts";
import { awaitingAccounts, retryOf, towardsAccount } from "../auxiliary-sync/awaiting.ts";
import type { Batch } from "../batch/batch.ts";
import { Barrier } from "../brake/barrier.ts";
import { outboundViews } from "../references/outbound.ts";
import { afterLooking, type Creating } from "./look-first.ts";
import { referentsFirst } from "./referents-first.ts";
import { send } from "./send.ts";

/** Creates accounts. A reference to one that does not exist yet follows in `update`. */
export async function create(batch: Batch): Promise<void> {
  const { space, ledger, cases } = batch;
  const awaiting = await awaitingAccounts(batch);
  const viewOf = await outboundViews(batch, awaiting, batch);

  const wanted: Creating[] = [];
  for (const subject of await referentsFirst(batch, awaiting, viewOf)) {
    const { identity, values } = subject;
    const retry = retryOf(subject);
    const creation = towardsAccount(batch, subject, () => creationFor(subject, viewOf(identity)));
    if (creation?.intent) {
      const { intent, set, isPartial } = creation;
      const sequel = isPartial ? retry.task : undefined;
      wanted.push({ retry, identity, values, set, intent, sequel });
    } else if (creation?.lacks === "parent") {
      // A parent wakes its children when it comes. Until then their items count their attempts.
      ledger.enqueue("reportOrphans", space.id, retry.task);
      cases.keep(identity.id);
    } else if (creation) {
      ledger.enqueue("provision", space.id, retry.task);
    }
  }
  const planned = await afterLooking(batch, wanted);
  await send(batch, planned);
  // Their release has lasted until now, in case the target could not be written at first.
  const brake = await Barrier.open(batch, "creations");
  for (const { identity } of planned) brake.withdraw(identity.id);
}
