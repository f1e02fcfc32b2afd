import { spaceId } from "../../model/ids.ts";
import { openIntents } from "../../store/records/intents.ts";
import { scanObjects } from "../../store/records/objects.ts";
import type { SpaceContext } from "../batch/batch.ts";

/** Whether any of these types, which have read as empty, had objects that we have not tried to delete. */
export async function lostObjects(
  { table, space }: SpaceContext,
  emptyTypes: readonly string[],
): Promise<boolean> {
  for (const id of emptyTypes.map((objectType) => spaceId(space.connector, objectType))) {
    const deleted = new Set<string>();
    for await (const { intents } of openIntents(table, id)) {
      for (const { change } of intents) if (change.type === "delete") deleted.add(change.anchor);
    }
    for await (const objects of scanObjects(table, id)) {
      if (objects.some(({ anchor }) => !deleted.has(anchor))) return true;
    }
  }
  return false;
}
