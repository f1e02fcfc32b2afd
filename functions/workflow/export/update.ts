import { setBy } from "../../engine/confirmation.ts";
import { isSource } from "../../engine/consequences.ts";
import { wordToKeep } from "../../engine/echo.ts";
import {
  type Assessment,
  assess,
  type OutboundView,
  type Subject,
} from "../../engine/export-flow.ts";
import { nameOf } from "../../engine/facts.ts";
import { awaitedExcuses, excuse, hazardsOf, permittedWrite } from "../../engine/hazards.ts";
import { labelOf } from "../../engine/labels.ts";
import { attach } from "../../engine/lifecycle.ts";
import { valuesOf } from "../../engine/precedence.ts";
import { lacksAccount } from "../../engine/provisioning.ts";
import { awaitingTerm } from "../../engine/terms.ts";
import type { Change } from "../../model/change.ts";
import { checkObjectSize } from "../../model/limits.ts";
import {
  type Identity,
  type Intent,
  isSameRecord,
  type Link,
  type StagedObject,
} from "../../model/records.ts";
import type { Task } from "../../model/work.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type Batch, idsIn } from "../batch.ts";
import { Barrier } from "../brake/barrier.ts";
import { accountsOf } from "../links.ts";
import { outboundViews } from "../references/outbound.ts";
import { reportOrphans } from "./orphans.ts";
import type { Planned } from "./planned.ts";
import { send } from "./send.ts";

interface Account extends Subject {
  readonly task: Task;
  readonly link: Link;
  readonly object: StagedObject;
}

/** Brings linked accounts into line: modifies, renames and deprovisions them. */
export async function update(batch: Batch): Promise<void> {
  const brake = await Barrier.open(batch, "exports");
  const accounts = await loadAccounts(batch, brake);
  const viewOf = await outboundViews(batch, accounts, batch);
  const planned = accounts.flatMap(
    (account) =>
      batch.cases.attempt(
        { step: "update", task: account.task },
        () => labelOf(batch.type, account.identity),
        () => nextWrite(batch, brake, account, viewOf(account.identity)),
      ) ?? [],
  );
  // A value must be known as ours before it is there, or after a crash it would pass for theirs.
  if (planned.some(({ before }) => before?.placed)) await batch.ledger.commit();
  await send(batch, planned);
}

async function loadAccounts(batch: Batch, brake: Barrier): Promise<Account[]> {
  const { table, space, type, cases } = batch;
  const identities = await getIdentities(table, idsIn(batch));
  const objects = await accountsOf(table, space, identities.values());
  const unprovided = [...identities.values()].filter(
    (one) => space.provision && lacksAccount(one, space),
  );
  await reportOrphans(batch, unprovided);
  // A failed creation is the business of the steps that create.
  for (const { id } of unprovided) cases.keep(id);

  return batch.tasks.flatMap((task) => {
    const identity = identities.get(task.id);
    const link = identity?.links[space.slot];
    const object = objects.get(task.id);
    if (identity && link && object && !object.missing) {
      const values = valuesOf(type, identity);
      return { type, space, identity, values, link, object, task: brake.recall(task) };
    }
    brake.withdraw(task.id);
    return [];
  });
}

function nextWrite(batch: Batch, brake: Barrier, account: Account, view: OutboundView) {
  const { space } = batch;
  const { id, excuses = [] } = account.task;
  const assessment = assess(account, account.link, account.object, view);
  const { difference, object } = assessment;
  const identity = remember(batch, account, assessment);
  if (!difference) {
    brake.withdraw(id);
    return undefined;
  }

  const situation = { space, object, difference, excuses };
  const hazards = hazardsOf(situation);
  const { held, undecided } = brake.submit(account.task, () => nameOf(object), hazards);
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
  const isUnfinished = hazards.length > 0 || partial || difference.kind === "disable";
  return {
    retry: { step: "update", task: account.task },
    identity,
    before: object,
    intent: intentFor(batch, identity, assessment, change),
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
  const states = ["disabled", "overwritten", "leftAt", "unclaimed", "outbound"] as const;
  if (states.every((state) => isSameRecord(link[state], account.link[state]))) return identity;
  const after = attach(identity, space, object, link);
  ledger.saveIdentity(type, identity, after, assessment.disabled ? "deprovisioned" : undefined);
  return after;
}

function intentFor(
  { space, type }: Batch,
  identity: Identity,
  { object, link, disabled }: Assessment,
  change: Change,
): Intent {
  if (change.type === "delete") return { identity: identity.id, change };
  const set = setBy(space, change, object);
  checkObjectSize({ ...object.attributes, ...set });
  const ownWord = wordToKeep(space, type, identity, object, Object.keys(set));
  const flips = disabled !== Boolean(link.disabled);
  return { identity: identity.id, change, ownWord, disabled: flips ? disabled : undefined };
}
