import type { Space } from "../../config/topology.ts";
import { type StagedObject, unlessEmpty } from "../../model/records.ts";
import { except, NO_VALUES, type Value } from "../../model/values.ts";
import type { Task } from "../../model/work.ts";
import { excuse } from "../brake/hazards.ts";
import type { Resolve } from "../values/import-flow.ts";
import type { Difference } from "./export-flow.ts";

/** The part of a difference that only follows the accounts whose renames or deletes set off this task. */
export function followingIn(
  { space, object, task }: { space: Space; object: StagedObject; task: Task },
  difference: Difference,
  resolve: Resolve,
): Difference | undefined {
  if (difference.kind !== "update") return undefined;
  const excuses = new Set(task.excuses);
  const set: Record<string, readonly Value[]> = {};
  for (const flow of difference.flows) {
    const [held = NO_VALUES, wanted] = [object.attributes[flow.to], difference.set[flow.to]];
    if (!flow.reference || !wanted) continue;
    const former = except(held, wanted).filter((name) =>
      excuses.has(excuse.formerName(space, name)),
    );
    if (former.length === 0) continue;
    const renamed = new Set(task.stale?.map((id) => resolve(id, flow)));
    set[flow.to] = except(held, former).concat(
      except(wanted, held).filter((name) => renamed.has(name)),
    );
  }
  return unlessEmpty(set) && { ...difference, set, newDn: undefined, enables: false };
}
