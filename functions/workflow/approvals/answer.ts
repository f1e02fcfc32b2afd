import { hasApprovals, outcomeOf } from "../../engine/rules/approvals.ts";
import type { Ask, Consents } from "../../model/approval.ts";
import { spaceId } from "../../model/ids.ts";
import type { ApprovalItem, Decision, InboxItem } from "../../model/inbox.ts";
import { consentsKey } from "../../store/records/consents.ts";
import { getDecisions, itemKey, putItem } from "../../store/records/inbox.ts";
import { getById, put } from "../../store/records/json.ts";
import type { Context } from "../batch/batch.ts";

type Conclusion = readonly [item: ApprovalItem, answer: NonNullable<Ask["answer"]>];

/** Counts the approvers' answers among these decisions, if the change is still the one that they saw. */
export async function countVotes(context: Context, decisions: readonly Decision[]): Promise<void> {
  const { table, ledger } = context;
  const ids = approvalsAmong(decisions.map(({ item }) => item)).map(({ id }) => id);
  const items = [...(await getById<ApprovalItem>(table, ids, itemKey)).values()];
  const pending = await getDecisions(table, items);
  const conclusions: Conclusion[] = [];
  for (const item of items) {
    const { votes, answer } = outcomeOf(item, pending.get(item.id) ?? []);
    if (answer) conclusions.push([item, answer]);
    else ledger.writeFirst(putItem({ ...item, votes }));
  }
  await conclude(context, conclusions);
}

/** Ends the approvals among these items whose time is up, or that no rule can ask for any more. */
export async function endApprovals(context: Context, items: readonly InboxItem[]): Promise<void> {
  const { runtime, table, topology, ledger } = context;
  const overdue: ApprovalItem[] = [];
  for (const item of approvalsAmong(items)) {
    const space = topology.spaces.find(({ id }) => id === spaceOf(item));
    if (!space || !hasApprovals(space[item.way])) {
      ledger.writeFirst(keyOf(item));
      ledger.removeAfterwards(itemKey(item.id));
    } else if (item.expiresAt <= runtime.now()) {
      overdue.push(item);
    }
  }
  // An answer may have come in time, though after this run began. The next run counts it.
  const pending = await getDecisions(table, overdue);
  const expired = overdue.filter(({ id }) => !pending.has(id));
  for (const item of expired) {
    const { identity, summary: about } = item;
    ledger.note({
      kind: "decision",
      by: "clock",
      action: "expire",
      about,
      identity,
      space: spaceOf(item),
    });
  }
  await conclude(
    context,
    expired.map((item) => [item, "refused"]),
  );
}

async function conclude({ table, ledger }: Context, conclusions: readonly Conclusion[]) {
  if (conclusions.length === 0) return;
  const known = await table.get(conclusions.map(([item]) => keyOf(item)));
  conclusions.forEach(([item, answer], index) => {
    const { id, way, digests, retry } = item;
    ledger.removeAfterwards(itemKey(id));
    const consents: Consents = JSON.parse(known[index] ?? "{}");
    const given = Object.entries(digests).map(([name, digest]) => [name, { digest, answer }]);
    const answers = { ...consents.answers, ...Object.fromEntries(given) };
    ledger.writeFirst(put(keyOf(item), { ...consents, answers }));
    ledger.enqueue(retry.step, spaceOf(item), retry.task);
    // Where only some attributes had to wait, the account has been made meanwhile.
    if (way === "outbound") ledger.enqueue("update", spaceOf(item), retry.task);
  });
}

function approvalsAmong(items: readonly InboxItem[]): ApprovalItem[] {
  return items.filter((item) => item.kind === "approval");
}

function keyOf(item: ApprovalItem) {
  return consentsKey(spaceOf(item), item.way, item.retry.task.id);
}

function spaceOf({ connector, type }: ApprovalItem): string {
  return spaceId(connector, type);
}
