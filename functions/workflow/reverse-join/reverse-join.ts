import { lacksAccount } from "../../engine/accounts/provisioning.ts";
import { allMatching, type Match, match, type Party } from "../../engine/joining/join.ts";
import { checkKeys } from "../../engine/joining/terms.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { LANES } from "../../model/ids.ts";
import { hasObjects } from "../../store/records/objects.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { raiseAmbiguity } from "../joining/ambiguity.ts";
import { linkMatches, type Matched } from "../joining/matches.ts";
import { Neighbourhood } from "../joining/neighbourhood.ts";
import { doubtsOverUnkeyed } from "./unkeyed.ts";

/**
 * Looks for the existing accounts of identities that lack one. Its pending list is the auxiliary
 * space, and only an identity that no rule matches to anything goes on to be provisioned.
 */
export async function reverseJoin(batch: Batch): Promise<void> {
  const { space, type, ledger, cases } = batch;
  const hasFilters = space.join.some(({ filters }) => filters.identity);
  if (space.provision && !hasFilters && (await hasNothingToFind(batch))) {
    for (const id of idsIn(batch)) ledger.enqueue("provision", space.id, { id });
    return;
  }
  const around = new Neighbourhood(batch);
  const parties = await around.load("identity", idsIn(batch));
  const isSubject = ({ id }: Party) => {
    const identity = around.identities.get(id);
    return identity !== undefined && lacksAccount(identity, space);
  };
  const subjects = parties.filter(isSubject);
  await around.surround("identity", parties);
  for (const party of parties) if (party.linked) showRunnersUp(batch, around, party);

  const matches = new Map(subjects.map((subject) => [subject, accountFor(batch, around, subject)]));
  const unmatched = subjects.filter((subject) => matches.get(subject)?.kind === "none");
  for (const doubt of await doubtsOverUnkeyed(batch, around, unmatched)) matches.set(...doubt);

  for (const task of batch.tasks) {
    // Its parent has come, and it has an account that waits to be moved there.
    const hasAccount = around.identities.get(task.id)?.links[space.slot] !== undefined;
    if (task.stale && hasAccount) ledger.enqueue("update", space.id, task);
  }

  const matched: Matched[] = [];
  for (const [subject, found] of matches) {
    const task = { id: subject.id };
    if (found.kind === "none") {
      const identity = around.identities.get(subject.id);
      if (!space.provision || !identity) continue;
      const provision = () => {
        if (hasFilters) checkKeys(space, "identity", valuesOf(type, identity));
        ledger.enqueue("provision", space.id, task);
      };
      cases.attempt({ step: "reverseJoin", task }, () => labelOf(type, identity), provision);
    } else if (found.kind === "link") {
      matched.push({ subject, match: found });
      showRunnersUp(batch, around, subject, found.partner);
    } else if (space.provision || !space.project) {
      raiseAmbiguity(batch, around, subject, found, { step: "reverseJoin", task });
    } else {
      for (const { id, linked } of found.candidates) {
        if (!linked) ledger.enqueue("join", space.id, { id });
      }
    }
  }
  await linkMatches(batch, around, matched, "reverseJoin");
}

/** It takes a query for each lane, so it is asked only where that may save many more. */
async function hasNothingToFind({ table, space, tasks }: Batch): Promise<boolean> {
  return tasks.length > LANES.length && !(await hasObjects(table, space.id));
}

/** An account outside the scope counts too, where the alternative is to make a second. */
function accountFor({ space }: Batch, around: Neighbourhood, subject: Party): Match {
  const found = match(subject, around.lookUp);
  const looksFurther = found.kind === "none" && space.provision;
  return looksFurther ? match(subject, around.lookUpAll) : found;
}

/** Any other object that matches may be a second account of the same person, which someone should see. */
function showRunnersUp(
  { space, ledger }: Batch,
  around: Neighbourhood,
  party: Party,
  winner?: Party,
) {
  for (const other of allMatching(party, around.lookUp)) {
    if (!other.linked && other !== winner) ledger.enqueue("join", space.id, { id: other.id });
  }
}
