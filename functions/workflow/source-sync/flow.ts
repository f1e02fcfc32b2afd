import { isTarget } from "../../engine/follow-up/consequences.ts";
import { type InboundView, link } from "../../engine/joining/links.ts";
import { isInScope } from "../../engine/rules/scope.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { withInheritance } from "../../engine/values/inheritance.ts";
import { type Identity, isSameRecord, type StagedObject } from "../../model/records.ts";
import { getObjects } from "../../store/records/objects.ts";
import { ask } from "../approvals/ask.ts";
import { askForImport } from "../approvals/requests.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { linkedIdentities } from "../batch/links.ts";
import { inboundViews } from "../references/inbound.ts";
import { firstJoinStep } from "./join.ts";

/** Tests the scope of changed objects, and flows their attributes into their identities. */
export async function flow(batch: Batch): Promise<void> {
  const { table, space, cases } = batch;
  const staged = [...(await getObjects(table, space.id, idsIn(batch))).values()];
  // A missing object goes on contributing until the brake lets it go.
  for (const { anchor, missing } of staged) if (missing) cases.keep(anchor);
  const objects = staged.filter((object) => !object.missing);
  const owners = await linkedIdentities(table, space, objects);
  const linkings = objects.map((object) => ({ object, identity: owners.get(object.anchor) }));
  const viewOf = await inboundViews(batch, linkings, batch);

  for (const { object, identity } of linkings) {
    cases.attempt(
      { step: "flow", task: { id: object.anchor } },
      () => `${space.connector} ${nameOf(object)}`,
      () => flowOne(batch, object, identity, viewOf(object)),
    );
  }
}

function flowOne(
  batch: Batch,
  given: StagedObject,
  identity: Identity | undefined,
  view: InboundView,
) {
  const { space, type, ledger, cases } = batch;
  const task = { id: given.anchor };
  const before = identity?.links[space.slot];
  // Whatever changed in the account may be drift.
  if (identity && isTarget(space)) ledger.enqueue("update", space.id, { id: identity.id });

  const excluded = !isInScope(space, given) || undefined;
  const putOutside = excluded && given.putOutside;
  const isAsMarked = excluded === given.excluded && putOutside === given.putOutside;
  const marked = isAsMarked ? given : { ...given, excluded, putOutside };
  const object = identity ? withInheritance(type, space, identity, marked) : marked;
  if (object !== given) ledger.saveObject(space, given, object);
  if (excluded) ask(batch, "inbound", task.id, view.consents);
  if (!identity || !before) {
    if (excluded) return;
    ledger.enqueue(firstJoinStep(type, space), space.id, task);
    return cases.keep(task.id);
  }

  // To leave the scope is to be gone, which the brake must hear of, as it must of a return.
  const hasNeverSpoken = before.by === "provisioning" && !before.values && !before.words;
  const mustWait = excluded && !before.excluded && !hasNeverSpoken;
  if (mustWait || excluded !== given.excluded) ledger.enqueue("leave", space.id, task);
  if (mustWait) return;
  const meeting = { type, space, identity, object, by: before.by };
  const warrant = excluded ? undefined : askForImport(batch, meeting, view);
  const after = link(meeting, view);
  if (!isSameRecord(after, identity)) ledger.saveIdentity(type, identity, after, warrant);
}
