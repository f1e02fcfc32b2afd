import { isAgreed, mayAnswer } from "../../engine/approvals.ts";
import type { Ask } from "../../model/approval.ts";
import { spaceId } from "../../model/ids.ts";
import type { ApprovalItem, Decision } from "../../model/inbox.ts";
import { consentsKey, getConsents } from "../../store/records/consents.ts";
import { getItem, itemKey, putItem } from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import type { Context } from "../batch.ts";

/** Counts one approver's answer, if the change is still the one that they saw and it came in time. */
export async function countVote(context: Context, { item: seen, answer, by, at }: Decision) {
  const item = await getItem(context.table, seen.id);
  if (item?.kind !== "approval" || at >= item.expiresAt || !mayAnswer(item.policies, by)) return;
  const votes = [...new Set([...item.votes, by])];
  if (answer === "reject") await conclude(context, item, "refused");
  else if (isAgreed(item.policies, votes)) await conclude(context, item, "granted");
  else context.ledger.writeFirst(putItem({ ...item, votes }));
}

export async function expire(context: Context, item: ApprovalItem): Promise<void> {
  const { identity, summary: about } = item;
  const space = spaceId(item.connector, item.type);
  context.ledger.note({ kind: "decision", by: "clock", action: "expire", about, identity, space });
  await conclude(context, item, "refused");
}

async function conclude(
  { table, ledger }: Context,
  item: ApprovalItem,
  answer: NonNullable<Ask["answer"]>,
) {
  const { way, digests, retry } = item;
  const [space, subject] = [spaceId(item.connector, item.type), retry.task.id];
  const known = (await getConsents(table, space, way, [subject])).get(subject);
  const given = Object.entries(digests).map(([name, digest]) => [name, { digest, answer }]);
  const answers = { ...known?.answers, ...Object.fromEntries(given) };
  ledger.writeFirst(put(consentsKey(space, way, subject), { answers }));
  ledger.enqueue(retry.step, space, retry.task);
  ledger.removeAfterwards(itemKey(item.id));
}
