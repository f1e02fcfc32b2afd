import type { Space } from "../../config/topology.ts";
import type { Edit } from "../../model/change.ts";
import type { SavedChange } from "../../model/plan.ts";
import { type Intent, type StagedObject, unlessEmpty } from "../../model/records.ts";
import { except, union, type Value } from "../../model/values.ts";
import { editBetween } from "../accounts/members.ts";
import { setBy } from "../staging/confirmation.ts";
import { without } from "../staging/echo.ts";
import { replacedBy } from "../staging/intent.ts";
import { beyond, differences, holdsReferences } from "./view.ts";

/**
 * The part of a refused write that goes all the same: references that the plan removes or replaces.
 * They may point to an account that it deletes or renames, and would be left dangling.
 */
export function mendingIn(
  space: Space,
  intent: Intent,
  account: StagedObject,
  planned: SavedChange,
): Intent | undefined {
  const { change } = intent;
  if (change.type !== "modify" || planned.type === "delete") return undefined;
  const held = account.attributes;
  const wanted = setBy(space, change, account);
  const set: Record<string, readonly Value[]> = {};
  const edits: Record<string, Edit> = {};
  for (const [name, written] of differences(held, { ...held, ...wanted })) {
    const values = planned.attributes[name];
    if (!values || !holdsReferences(space, name)) continue;
    const among = (some: readonly Value[], others: readonly Value[]) =>
      except(some, beyond(space, name, some, others.concat(values.via)));
    const part = {
      remove: among(written.remove, values.remove),
      add: among(written.add, values.add),
    };
    if (part.remove.length === 0) continue;
    const result = union(except(held[name], part.remove), part.add);
    if (change.edits?.[name]) edits[name] = editBetween(held[name], result).edit;
    else if (result.length > 0 || values.add.length === 0) set[name] = result;
  }
  if (!unlessEmpty({ ...set, ...edits })) return undefined;

  const mending = { ...change, set, edits: unlessEmpty(edits) };
  const left = Object.keys(wanted).filter((name) => !set[name] && !edits[name]);
  return {
    ...intent,
    change: mending,
    was: replacedBy(mending, held),
    ruled: intent.ruled?.filter((name) => !left.includes(name)),
    ownWord: without(intent.ownWord, left),
    disabled: undefined,
  };
}
