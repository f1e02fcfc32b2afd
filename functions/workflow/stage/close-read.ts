import { getItem, itemId, itemKey, putItem } from "../../store/records/inbox.ts";
import { getRejects } from "../../store/records/reads.ts";
import { clearSpool } from "../../store/records/spool.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { mayHideWrites, recoverIntents } from "./recover.ts";

/** Runs once a read is wholly staged, and before anything is concluded from it. */
export async function closeRead(context: SpaceContext): Promise<void> {
  if (!(await mayHideWrites(context))) await recoverIntents(context);
  await reportRejects(context);
  await clearSpool(context.table, context.space.id);
}

export function rejectsItemId(space: string): string {
  return itemId("read", space);
}

async function reportRejects({ table, space, ledger }: SpaceContext): Promise<void> {
  const id = rejectsItemId(space.id);
  const known = await getItem(table, id);
  const { count, sample } = await getRejects(table, space.id);
  if (count === 0) {
    if (known) ledger.removeAfterwards(itemKey(id));
    return;
  }
  const { connector, objectType: type } = space;
  const causes = [...sample, ...(count > sample.length ? ["and more"] : [])].join("; ");
  const summary = `${count} ${count === 1 ? "entry" : "entries"} of ${connector} cannot be used: ${causes}`;
  // A rejection covers only these very faults: on another line, one may be somebody's row.
  const status = known?.summary === summary ? known.status : "open";
  ledger.writeFirst(
    putItem({ id, kind: "error", connector, type, summary, status, attempts: 1, retryAt: 0 }),
  );
}
