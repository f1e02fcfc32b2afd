import { mirroredDn, orphaned } from "../../engine/accounts/mirror.ts";
import { isOwedAccount } from "../../engine/accounts/provisioning.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { unlessFaulty } from "../../model/errors.ts";
import type { Identity } from "../../model/records.ts";
import { retryOf } from "../auxiliary-sync/awaiting.ts";
import type { Batch } from "../batch/batch.ts";
import { outboundViews } from "../references/outbound.ts";

/** Puts in the inbox each entry of a mirror that cannot be made because its parent has not been. */
export async function reportOrphans(batch: Batch, unprovided: readonly Identity[]): Promise<void> {
  const { space, type, cases, asOf } = batch;
  if (!space.mirror) return;
  const subjects = unprovided
    .map((identity) => ({ type, space, identity, values: valuesOf(type, identity) }))
    .filter((subject) => unlessFaulty(() => isOwedAccount(subject, asOf)));
  const viewOf = await outboundViews(batch, subjects);
  for (const subject of subjects) {
    const { identity, values } = subject;
    if (mirroredDn(space.mirror, values, viewOf(identity).nameOf)) continue;
    cases.fail(retryOf(subject), `${labelOf(type, identity)}: ${orphaned(space)}`);
  }
}
