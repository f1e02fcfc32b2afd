import { mirroredDn, orphaned } from "../../engine/accounts/mirror.ts";
import { isOwedAccount, lacksAccount } from "../../engine/accounts/provisioning.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { retryOf } from "../auxiliary-sync/awaiting.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { outboundViews } from "../references/outbound.ts";

/** Puts in the inbox each entry of a mirror that cannot be made because its parent has not been. */
export async function reportOrphans(batch: Batch): Promise<void> {
  const { table, space, type, cases, asOf } = batch;
  const identities = await getIdentities(table, idsIn(batch));
  const subjects = [...identities.values()]
    .filter((identity) => lacksAccount(identity, space))
    .map((identity) => ({ type, space, identity, values: valuesOf(type, identity) }))
    .filter((subject) => unlessFaulty(() => isOwedAccount(subject, asOf)));
  const viewOf = await outboundViews(batch, subjects);
  for (const subject of subjects) {
    const { identity, values } = subject;
    if (!space.mirror || mirroredDn(space.mirror, values, viewOf(identity).nameOf)) continue;
    cases.fail(retryOf(subject), `${labelOf(type, identity)}: ${orphaned(space)}`);
  }
  // Any other item is the business of the step that raised it.
  for (const id of idsIn(batch)) cases.keep(id);
}
