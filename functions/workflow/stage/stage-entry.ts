import { stage, untested } from "../../engine/staging/staging.ts";
import type { Entry } from "../../model/change.ts";
import type { StagedObject } from "../../model/records.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { firstJoinStep } from "../source-sync/join.ts";

/** Takes an entry into the connector space. Gives the stored object, or nothing if the entry is no news. */
export function stageEntry(context: SpaceContext, staged: StagedObject | undefined, entry: Entry) {
  const { space, type, ledger, tally } = context;
  const staging = stage(staged, entry);
  if (!staging) return undefined;
  const task = { id: entry.anchor };
  const isScoped = space.inbound.scope !== undefined;
  const object = isScoped ? untested(staged, staging.object) : staging.object;
  ledger.saveObject(space, staged, object);
  if (staging.onlyStamp) return object;
  ledger.enqueue(staged || isScoped ? "flow" : firstJoinStep(type, space), space.id, task);
  // It may be waiting at the brake, which must hear that it is back.
  if (staged?.missing) ledger.enqueue("leave", space.id, task);
  if (staging.effect) tally.add(`${space.connector}/imported/${staging.effect}`);
  return object;
}

export function stageAbsence({ space, ledger }: SpaceContext, staged: StagedObject): void {
  if (staged.missing) return;
  ledger.saveObject(space, staged, { ...staged, missing: true });
  ledger.enqueue("leave", space.id, { id: staged.anchor });
}
