import { creationFor } from "../../engine/provisioning.ts";
import { awaitingAccounts, retryOf, towardsAccount } from "../auxiliary-sync/awaiting.ts";
import type { Batch } from "../batch.ts";
import { Barrier } from "../brake/barrier.ts";
import { outboundViews } from "../references/outbound.ts";
import type { Planned } from "./planned.ts";
import { send } from "./send.ts";

/** Creates accounts. A reference to one that does not exist yet follows in `update`. */
export async function create(batch: Batch): Promise<void> {
  const { space, ledger } = batch;
  const awaiting = await awaitingAccounts(batch);
  const viewOf = await outboundViews(batch, awaiting, batch);

  const planned: Planned[] = [];
  for (const subject of awaiting) {
    const { identity } = subject;
    const retry = retryOf(subject);
    const creation = towardsAccount(batch, subject, () => creationFor(subject, viewOf(identity)));
    if (creation?.intent) {
      const { intent, isPartial } = creation;
      planned.push({ retry, identity, intent, sequel: isPartial ? retry.task : undefined });
    } else if (creation) {
      // A parent wakes its children. By the turn of `update`, one that has not come never will.
      ledger.enqueue(creation.lacks === "parent" ? "update" : "provision", space.id, retry.task);
    }
  }
  await send(batch, planned);
  // Their release has lasted until now, in case the target could not be written at first.
  const brake = await Barrier.open(batch, "creations");
  for (const { identity } of planned) brake.withdraw(identity.id);
}
