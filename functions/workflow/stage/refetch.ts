import { unusable } from "../../engine/staging.ts";
import { getObjects } from "../../store/records/objects.ts";
import { type Batch, connectorNamed, idsIn, reaching } from "../batch.ts";
import { stageEntry } from "./stage-entry.ts";

/**
 * Reads again the entries that point to one that has moved or gone. A server may have mended them
 * with no trace in any log, as OpenLDAP's `refint` does, and our copies would then lose a member.
 */
export async function refetch(batch: Batch): Promise<void> {
  const { runtime, table, topology, space } = batch;
  if (!topology.connectors.some((plan) => plan.spaces.includes(space))) return;
  const objects = await getObjects(table, space.id, idsIn(batch));
  const present = [...objects.values()].filter((object) => !object.missing);
  const entries = await reaching(space.connector, async () => {
    const connector = await runtime.connect(connectorNamed(topology, space.connector));
    return connector.changes?.sweep ? connector.fetch?.(space.objectType, present) : undefined;
  });
  for (const entry of entries ?? []) {
    const staged = objects.get(entry.anchor);
    if (staged && !unusable(space, entry)) stageEntry(batch, staged, entry);
  }
}
