import {
  type Assessment,
  assess,
  type OutboundView,
  type Subject,
} from "../../engine/accounts/export-flow.ts";
import { lacksAccount } from "../../engine/accounts/provisioning.ts";
import {
  awaitedExcuses,
  excuse,
  excusesFor,
  hazardsOf,
  permittedWrite,
} from "../../engine/brake/hazards.ts";
import { isSource } from "../../engine/follow-up/consequences.ts";
import { attach } from "../../engine/joining/links.ts";
import { awaitingTerm } from "../../engine/joining/terms.ts";
import { intentFor } from "../../engine/staging/intent.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { type Identity, isSameRecord, type Link, type StagedObject } from "../../model/records.ts";
import { union } from "../../model/values.ts";
import type { Task } from "../../model/work.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { ask } from "../approvals/ask.ts";
import { askForExport } from "../approvals/requests.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { accountsOf } from "../batch/links.ts";
import { Barrier } from "../brake/barrier.ts";
import { outboundViews } from "../references/outbound.ts";
import { duringUndo, Holds } from "../undo/holds.ts";
import { withoutTaken, withReservations } from "./late-unique.ts";
import type { Planned } from "./planned.ts";
import { send } from "./send.ts";

interface Account extends Subject {
  readonly task: Task;
  readonly link: Link;
  readonly object: StagedObject;
}

interface Guards {
  readonly brake: Barrier;
  readonly holds: Holds;
}

/** Brings linked accounts into line: modifies, renames and deprovisions them. */
export async function update(batch: Batch): Promise<void> {
  const brake = await Barrier.open(batch, "exports");
  const holds = await Holds.open(batch);
  const loaded = await loadAccounts(batch, { brake, holds });
  const viewOf = await outboundViews(batch, loaded, batch);
  const accounts = await withReservations(batch, loaded, viewOf);
  const planned = accounts.flatMap(
    (account) =>
      batch.cases.attempt(
        { step: "update", task: account.task },
        () => labelOf(batch.type, account.identity),
        () => nextWrite(batch, { brake, holds }, account, viewOf(account.identity)),
      ) ?? [],
  );
  // A value must be known as ours before it is there, or after a crash it would pass for theirs.
  if (planned.some(({ before }) => before?.placed)) await batch.ledger.commit();
  await send(batch, await withoutTaken(batch, planned));
}

async function loadAccounts(batch: Batch, { brake, holds }: Guards): Promise<Account[]> {
  const { table, space, type, cases } = batch;
  const identities = await getIdentities(table, idsIn(batch));
  const objects = await accountsOf(table, space, identities.values());
  const unprovided = [...identities.values()].filter(
    (one) => space.provision && lacksAccount(one, space),
  );
  // A failed creation is the business of the steps that create.
  for (const { id } of unprovided) cases.keep(id);

  const allConsents = await getConsents(table, space.id, "outbound", idsIn(batch));
  const creations = await Barrier.open(batch, "creations");

  return batch.tasks.flatMap((task) => {
    const consents = allConsents.get(task.id);
    const identity = identities.get(task.id);
    const link = identity?.links[space.slot];
    const object = objects.get(task.id);
    const isUnprovided = identity && space.provision && lacksAccount(identity, space);
    if (!isUnprovided) creations.withdraw(task.id);
    if (!object) holds.endIfUnneeded(task.id, identity);
    if (identity && link && object && !object.missing) {
      const values = valuesOf(type, identity);
      return { type, space, identity, values, consents, link, object, task: brake.recall(task) };
    }
    brake.withdraw(task.id);
    if (!isUnprovided && !object) ask(batch, "outbound", task.id, consents);
    return [];
  });
}

function nextWrite(batch: Batch, { brake, holds }: Guards, account: Account, view: OutboundView) {
  const { space } = batch;
  const assessment = assess(account, account.link, account.object, view);
  const { object, approval = { asks: [], event: "modify" } } = assessment;
  askForExport(batch, account, approval, view.resolve, object);
  const { id } = account.task;
  const excuses = [...union(account.task.excuses, excusesFor(approval.asks, object))];
  const task = excuses.length > 0 ? { ...account.task, excuses } : account.task;
  const identity = remember(batch, account, assessment);
  const permit = holds.permit(id, assessment);
  if (!permit.difference) {
    brake.withdraw(id);
    return undefined;
  }
  const { difference, counted, isHeld } = batch.run.request.undo
    ? duringUndo(batch, { task, object }, permit.difference, view)
    : permit;
  if (!difference) return undefined;

  const situation = { space, object, difference, excuses };
  const hazards = counted ? hazardsOf({ ...situation, difference: counted }) : [];
  const { held, undecided } = brake.submit(task, () => nameOf(object), hazards);
  // Until the brake has counted, the rest waits too, so that most movers take one write.
  if (undecided) return undefined;
  const awaited = awaitedExcuses(situation, held).map((each) =>
    awaitingTerm(space.connector, each),
  );
  batch.ledger.index({ group: space.type, id }, awaited);
  const write = permittedWrite(situation, held);
  if (!write) return undefined;

  const { change, partial } = write;
  const released = held.length === 0 ? (partial?.map(excuse.released) ?? []) : [];
  const renames = difference.kind === "update" && difference.newDn !== undefined;
  const fulfils =
    difference.kind === "update" && assessment.link.deferred?.some((name) => difference.set[name]);
  const isUnfinished =
    hazards.length > 0 || isHeld || renames || fulfils || partial || difference.kind === "disable";
  const staysDisabled =
    difference.kind === "update" && !difference.enables && account.link.disabled;
  const disabled = staysDisabled || assessment.disabled;
  return {
    retry: { step: "update", task },
    identity,
    before: object,
    intent: intentFor({ ...account, identity }, { ...assessment, disabled }, change),
    sequel: isUnfinished ? { id, excuses: [...excuses, ...released] } : undefined,
  } satisfies Planned;
}

/** Stores what the assessment has found that takes no write, as when someone else disabled it first. */
function remember(
  { space, type, ledger }: Batch,
  account: Account,
  assessment: Assessment,
): Identity {
  const { identity } = account;
  const { difference, object } = assessment;
  if (object !== account.object) {
    ledger.saveObject(space, account.object, object);
    if (isSource(space)) ledger.enqueue("flow", space.id, { id: object.anchor });
  }
  const link = difference
    ? assessment.link
    : { ...assessment.link, disabled: assessment.disabled || undefined };
  const states = [
    "disabled",
    "overwritten",
    "leftAt",
    "unclaimed",
    "deferred",
    "outbound",
  ] as const;
  if (states.every((state) => isSameRecord(link[state], account.link[state]))) return identity;
  const after = attach(identity, space, object, link);
  ledger.saveIdentity(type, identity, after, assessment.disabled ? "deprovisioned" : undefined);
  return after;
}
