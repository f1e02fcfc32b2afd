import { following } from "../../engine/accounts/mirror.ts";
import { unusable } from "../../engine/staging/staging.ts";
import { namesOf } from "../../model/redaction.ts";
import { getObjects } from "../../store/records/objects.ts";
import { type Batch, connectorNamed, idsIn, reaching } from "../batch/batch.ts";
import { stageEntry } from "./stage-entry.ts";

/**
 * Reads again the entries that point to one that has moved or gone, or that surprised a write.
 * A server may have mended them
 * with no trace in any log, as OpenLDAP's `refint` does, and our copies would then lose a member.
 */
export async function refetch(batch: Batch): Promise<void> {
  const { runtime, table, topology, space, ledger } = batch;
  if (space.retired) return;
  const objects = await getObjects(table, space.id, idsIn(batch));
  const present = [...objects.values()].filter((object) => !object.missing);
  async function fetch() {
    const connector = await runtime.connect(connectorNamed(topology, space.connector));
    return space.wholeFile ? undefined : connector.fetch?.(space.objectType, present);
  }
  const entries = await reaching(space.connector, fetch, () => present.flatMap(namesOf));
  const fetched = new Map(entries?.map((entry) => [entry.anchor, entry]));
  for (const { id, stale = [] } of batch.tasks) {
    const [staged, entry] = [objects.get(id), fetched.get(id)];
    if (!staged || staged.missing) continue;
    const object = (entry && !unusable(space, entry) && stageEntry(batch, staged, entry)) || staged;
    const meant = following(space, object, new Map(stale.map((move) => JSON.parse(move))));
    if (meant === object) continue;
    ledger.saveObject(space, object, meant);
    ledger.enqueue("flow", space.id, { id });
  }
}
