import { nameTakenBy } from "../../engine/joining/terms.ts";
import { looseKey } from "../../engine/staging/confirmation.ts";
import type { Intent, StagedObject } from "../../model/records.ts";
import { scanObjects } from "../../store/records/objects.ts";
import type { SpaceContext } from "../batch/batch.ts";

/**
 * Where the system picks the key, a create whose answer was lost has no name to be found by. This
 * gives each such intent an unlinked object that holds all that it sent, if there is one.
 */
export async function lookalikes({ table, space }: SpaceContext, intents: readonly Intent[]) {
  const shapes = new Map<string, string[]>();
  const waiting = new Map<string, Intent[]>();
  for (const intent of intents) {
    const { change } = intent;
    if (change.type !== "add" || nameTakenBy(space, change) !== undefined) continue;
    const names = Object.keys(change.set).filter((name) => !space.secrets.includes(name));
    if (names.length === 0) continue;
    shapes.set(names.join(), names);
    const key = looseKey(names, change.set);
    waiting.set(key, [...(waiting.get(key) ?? []), intent]);
  }

  const found = new Map<Intent, StagedObject>();
  // An object that holds more of what was sent goes to the intent that sent more.
  const fullestFirst = [...shapes.values()].sort((one, other) => other.length - one.length);
  for await (const objects of shapes.size > 0 ? scanObjects(table, space.id) : []) {
    for (const object of objects.filter(({ missing }) => !missing)) {
      // A crash may have stored the object with its hint, and not yet the identity's link.
      const mayBeFor = (intent: Intent) =>
        !found.has(intent) && (object.identity ?? intent.identity) === intent.identity;
      const intent = fullestFirst
        .flatMap((names) => waiting.get(looseKey(names, object.attributes)) ?? [])
        .find(mayBeFor);
      if (intent) found.set(intent, object);
    }
  }
  return found;
}
