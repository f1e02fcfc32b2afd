import { ON_IDENTITIES, type StepName, type Task } from "../../model/work.ts";
import { weighLarge } from "../../store/chunked/weigh.ts";
import { identityKey } from "../../store/records/identities.ts";
import { objectKey } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";

/** Of large records. A step holds some twenty times as much while it works on them. */
export const BYTES_AT_ONCE = 5_000_000;

/** Cuts a batch of tasks about objects or identities, so that few large groups are in memory at once. */
export async function portionsOf(
  table: Table,
  step: StepName,
  space: string,
  tasks: readonly Task[],
): Promise<(readonly Task[])[]> {
  if (tasks.length < 2) return [tasks];
  const keyOf = ON_IDENTITIES.has(step) ? identityKey : (id: string) => objectKey(space, id);
  const weights = await weighLarge(
    table,
    tasks.map(({ id }) => id),
    keyOf,
  );
  if (weights.size < 2) return [tasks];
  const portions: Task[][] = [];
  let room = -1;
  for (const task of tasks) {
    const weight = weights.get(task.id) ?? 0;
    if (weight > room) {
      portions.push([]);
      room = BYTES_AT_ONCE;
    }
    portions.at(-1)?.push(task);
    room = Math.max(0, room - weight);
  }
  return portions;
}
