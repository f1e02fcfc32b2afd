import { attach } from "../../engine/joining/links.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { dnKey, splitDn } from "../../model/dn.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getObjects } from "../../store/records/objects.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { linkedIdentities } from "../batch/links.ts";
import { objectsUnder } from "../batch/names.ts";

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
  const owners = await linkedIdentities(table, space, children.flat().filter(isAnchoredByDn));
  for (const [index, { from, to }] of moves.entries()) {
    if (to === undefined || to === from) continue;
    for (const child of children[index] ?? []) {
      moveUnder(batch, to, child, owners.get(child.anchor));
      await ledger.commitIfOver(runtime.tuning.batchSize);
    }
  }
}

function moveUnder(batch: Batch, parent: string, child: StagedObject, owner?: Identity): void {
  const { space, type, ledger } = batch;
  const was = nameOf(child);
  const dn = was.slice(0, -splitDn(was).parent.length) + parent;
  const anchor = isAnchoredByDn(child) ? dnKey(dn) : child.anchor;
  const moved = { ...child, anchor, dn, identity: owner?.id ?? child.identity };
  ledger.saveObject(space, child, moved);
  const link = owner?.links[space.slot];
  if (owner && link) ledger.saveIdentity(type, owner, attach(owner, space, moved, link));
  ledger.enqueue("relocate", space.id, { id: anchor, stale: [was] });
  ledger.enqueue("flow", space.id, { id: anchor });
}

/** As in an LDIF file without `entryUUID`. */
function isAnchoredByDn(object: StagedObject): boolean {
  return object.anchor === dnKey(nameOf(object));
}
