import type { Subject } from "../../engine/accounts/export-flow.ts";
import { asksForAccount, isOwedAccount, lacksAccount } from "../../engine/accounts/provisioning.ts";
import { hasApprovals } from "../../engine/rules/approvals.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { askForExport } from "../approvals/requests.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { itemsOn } from "../batch/cases.ts";
import { outboundViews } from "../references/outbound.ts";

/** Those of a batch who are to get an account: some are out of scope, or have left, joined or become ambiguous. */
export async function awaitingAccounts(batch: Batch): Promise<Subject[]> {
  const { table, space, type, asOf } = batch;
  const ids = idsIn(batch);
  const identities = await getIdentities(table, ids);
  const unsettled = await itemsOn(batch, "match", ids);
  const consents = await getConsents(table, space.id, "outbound", ids);
  const subjects = [...identities.values()]
    .filter((identity) => lacksAccount(identity, space) && !unsettled.has(identity.id))
    .map((identity) => ({
      type,
      space,
      identity,
      values: valuesOf(type, identity),
      consents: consents.get(identity.id),
    }));
  const mayAsk = consents.size > 0 || hasApprovals(space.outbound);
  const viewOf = mayAsk ? await outboundViews(batch, subjects) : undefined;
  return subjects.filter((subject) =>
    towardsAccount(batch, subject, () => {
      if (viewOf) {
        const approval = { asks: asksForAccount(subject, asOf), event: "add" } as const;
        askForExport(batch, subject, approval, viewOf(subject.identity).resolve);
      }
      return isOwedAccount(subject, asOf);
    }),
  );
}

/** A retry starts from the reverse join, as the account may have appeared in the meantime. */
export function retryOf({ identity }: Subject) {
  return { step: "reverseJoin", task: { id: identity.id } } as const;
}

export function towardsAccount<T>({ cases }: Batch, subject: Subject, action: () => T) {
  return cases.attempt(retryOf(subject), () => labelOf(subject.type, subject.identity), action);
}
