import { RejoinError } from "../../model/errors.ts";
import { scanObjects } from "../../store/records/objects.ts";
import { NO_REJECTS, putRejects, withRejects } from "../../store/records/reads.ts";
import { readSpool, type SpooledEntry } from "../../store/records/spool.ts";
import type { Batch } from "../batch/batch.ts";
import { stageAbsence, stageEntry } from "./stage-entry.ts";

/** The task for one bucket of a complete read. It carries the count, so a lost page cannot pass. */
export function bucketTask(bucket: string, count: number): string {
  return `${bucket}:${count}`;
}

/** Compares buckets of a complete read with the connector space. */
export async function stageBuckets(batch: Batch): Promise<void> {
  for (const task of batch.tasks) {
    const [bucket = "", count] = task.id.split(":");
    const entries = await readSpool(batch.table, batch.space.id, bucket);
    if (entries.length !== Number(count)) {
      throw new RejoinError(
        `Part of the stored read of ${batch.space.connector} is lost. Start a full run to read it again.`,
      );
    }
    await stageBucket(batch, bucket, entries);
    await batch.ledger.commitIfOver(batch.runtime.tuning.batchSize);
    batch.progress(entries.length);
  }
}

async function stageBucket(batch: Batch, bucket: string, entries: readonly SpooledEntry[]) {
  const { table, space, ledger } = batch;
  const unseen = new Map<string, SpooledEntry>();
  const duplicates = new Map<string, SpooledEntry[]>();
  for (const entry of entries) {
    const first = unseen.get(entry.anchor);
    if (!first) unseen.set(entry.anchor, entry);
    else if (duplicates.has(entry.anchor)) duplicates.get(entry.anchor)?.push(entry);
    else duplicates.set(entry.anchor, [first, entry]);
  }
  // Nothing says which of two entries with one anchor is right, so the object stays as it was.
  for (const anchor of duplicates.keys()) unseen.delete(anchor);

  for await (const objects of scanObjects(table, space.id, [bucket])) {
    for (const staged of objects) {
      const entry = unseen.get(staged.anchor);
      if (entry) stageEntry(batch, staged, entry);
      else if (!duplicates.has(staged.anchor)) stageAbsence(batch, staged);
      unseen.delete(staged.anchor);
    }
    await ledger.commitIfOver(batch.runtime.tuning.batchSize);
  }
  for (const entry of unseen.values()) stageEntry(batch, undefined, entry);

  if (duplicates.size > 0) {
    const causes = [...duplicates].map(([anchor, all]) => describeDuplicate(anchor, all));
    ledger.writeFirst(putRejects(space.id, bucket, withRejects(NO_REJECTS, causes)));
  }
}

function describeDuplicate(anchor: string, entries: readonly SpooledEntry[]): string {
  const lines = entries.flatMap((entry) => entry.line ?? []).sort((a, b) => a - b);
  const places =
    lines.length > 0 ? `lines ${lines.join(", ")}` : entries.map(({ dn }) => dn).join(" and ");
  return `duplicate anchor ${anchor} (${places})`;
}
