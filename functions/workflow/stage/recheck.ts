import { spaceId } from "../../model/ids.ts";
import type { InboxItem } from "../../model/inbox.ts";
import { type Task, WHOLE_INBOX } from "../../model/work.ts";
import { scanInbox } from "../../store/records/inbox.ts";
import { endApprovals } from "../approvals/answer.ts";
import type { Context } from "../batch/batch.ts";
import { stepThatCounts } from "../brake/posts.ts";
import { ringTimers } from "./ring-timers.ts";

/**
 * Takes inbox items up again: at the start of a run all that are `due`, and whenever an object has
 * gone or moved, those that were `waiting` on another.
 */
export async function recheck(context: Context, tasks: readonly Task[]): Promise<void> {
  const { runtime, table, ledger } = context;
  const isStart = tasks.some((task) => task.id === "due");
  if (isStart) await ringTimers(context);
  for await (const items of scanInbox(table)) {
    if (isStart) await endApprovals(context, items);
    for (const item of items) {
      const space = spaceId(item.connector, item.type);
      if (item.kind === "held") {
        if (!isStart) continue;
        if (item.hazard === "undone") ledger.request("countUndone", WHOLE_INBOX);
        else ledger.request(stepThatCounts(item.hazard), space);
      } else if (item.kind !== "approval" && item.retry && item.status === "open") {
        if (isWaiting(item) || (isStart && isDue(context, item))) {
          ledger.enqueue(item.retry.step, space, item.retry.task);
        }
      }
    }
    await ledger.commitIfOver(runtime.tuning.batchSize);
  }
}

function isWaiting(item: InboxItem): boolean {
  return item.kind === "ambiguous" || (item.kind === "error" && item.wants !== undefined);
}

function isDue({ runtime, run }: Context, item: InboxItem): boolean {
  return (
    item.kind === "error" &&
    (run.request.mode === "full" || (item.retryAt ?? Number.POSITIVE_INFINITY) <= runtime.now())
  );
}
