import { nameOf } from "../../engine/facts.ts";
import { splitDn } from "../../model/dn.ts";
import { getObjects } from "../../store/records/objects.ts";
import { type Batch, idsIn } from "../batch.ts";
import { objectsUnder } from "../names.ts";

/** An entry that we moved took its subtree along, so our copies follow, a level at a time. */
export async function relocate(batch: Batch): Promise<void> {
  const { runtime, table, space, ledger } = batch;
  const parents = await getObjects(table, space.id, idsIn(batch));
  const moves = batch.tasks.flatMap(({ id, stale = [] }) =>
    stale.map((from) => ({ from, to: parents.get(id)?.dn })),
  );
  const children = await objectsUnder(
    table,
    space,
    moves.map(({ from }) => from),
  );
  for (const [index, { from, to }] of moves.entries()) {
    if (to === undefined || to === from) continue;
    for (const child of children[index] ?? []) {
      const [id, dn] = [child.anchor, nameOf(child)];
      ledger.saveObject(space, child, {
        ...child,
        dn: dn.slice(0, -splitDn(dn).parent.length) + to,
      });
      ledger.enqueue("relocate", space.id, { id, stale: [dn] });
      ledger.enqueue("flow", space.id, { id });
      await ledger.commitIfOver(runtime.tuning.batchSize);
    }
  }
}
