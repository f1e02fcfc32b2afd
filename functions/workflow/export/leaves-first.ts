import type { Batch } from "../batch/batch.ts";
import { objectsUnder } from "../batch/names.ts";
import { failWrite, type Planned } from "./planned.ts";

/** Keeps back the delete of each entry that has others under it. It is tried again as they go. */
export async function withoutParents(batch: Batch, wanted: readonly Planned[]) {
  const { table, space } = batch;
  if (!space.mirror) return wanted;
  const deletes = wanted.filter(({ intent }) => intent.change.type === "delete");
  const dns = deletes.map(({ intent }) => intent.change.dn ?? "");
  const children = await objectsUnder(table, space, dns);
  const parents = new Set(deletes.filter((_, index) => children[index]?.length));
  for (const write of parents) {
    failWrite(
      batch,
      write,
      "there are entries under it, which were left alone",
      write.intent.change.dn,
    );
  }
  return wanted.filter((write) => !parents.has(write));
}
