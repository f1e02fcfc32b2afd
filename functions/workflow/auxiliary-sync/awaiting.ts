import type { Subject } from "../../engine/export-flow.ts";
import { labelOf } from "../../engine/labels.ts";
import { valuesOf } from "../../engine/precedence.ts";
import { isOwedAccount } from "../../engine/provisioning.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type Batch, idsIn } from "../batch.ts";
import { itemsOn } from "../cases.ts";

/** Those of a batch who are to get an account: some are out of scope, or have left, joined or become ambiguous. */
export async function awaitingAccounts(batch: Batch): Promise<Subject[]> {
  const { table, space, type, asOf } = batch;
  const ids = idsIn(batch);
  const identities = await getIdentities(table, ids);
  const unsettled = await itemsOn(batch, "match", ids);
  return [...identities.values()]
    .filter((identity) => !unsettled.has(identity.id))
    .map((identity) => ({ type, space, identity, values: valuesOf(type, identity) }))
    .filter((subject) => towardsAccount(batch, subject, () => isOwedAccount(subject, asOf)));
}

/** A retry starts from the reverse join, as the account may have appeared in the meantime. */
export function retryOf({ identity }: Subject) {
  return { step: "reverseJoin", task: { id: identity.id } } as const;
}

export function towardsAccount<T>({ cases }: Batch, subject: Subject, action: () => T) {
  return cases.attempt(retryOf(subject), () => labelOf(subject.type, subject.identity), action);
}
