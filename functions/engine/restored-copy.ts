import type { Change } from "../model/change.ts";
import { type Intent, type StagedObject, withKey } from "../model/records.ts";
import { union } from "../model/values.ts";
import { afterForeignChange, without } from "./echo.ts";

/** Our copy of an account after a restoration, in which each value is again whose it was. */
export function restoredCopy(
  object: StagedObject,
  change: Change,
  { theirs, staysOurs }: NonNullable<Intent["restores"]>,
): StagedObject {
  let { placed } = object;
  if (!staysOurs) placed = without(placed, theirs);
  // What we took out of a shared list was ours to take, and would otherwise pass for theirs.
  for (const [name, { add }] of Object.entries((change.type === "modify" && change.edits) || {})) {
    if (placed?.[name]) placed = withKey(placed, name, union(placed[name], add));
  }
  return { ...afterForeignChange(object, theirs), placed };
}
