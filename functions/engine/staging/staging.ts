import type { Space } from "../../config/topology.ts";
import type { Entry } from "../../model/change.ts";
import { faultOf } from "../../model/limits.ts";
import type { StagedObject } from "../../model/records.ts";
import { isServerMaintained } from "../../model/server-maintained.ts";
import { changedAttributes } from "../../model/values.ts";
import { isOtherName } from "../accounts/mirror.ts";
import { keyFault } from "../joining/terms.ts";
import { readable } from "../values/facts.ts";
import { afterForeignChange } from "./echo.ts";

export interface Staging {
  readonly object: StagedObject;
  /** Absent for a missing object that is back as it was, and for a DN that is only respelled. */
  readonly effect?: "added" | "renamed" | "modified";
  /** Nothing that the rules can see has changed. */
  readonly onlyStamp?: true;
}

/** Says why an entry cannot be staged, if it cannot. */
export function unusable(space: Space, entry: Entry): string | undefined {
  return faultOf(entry) ?? keyFault(space, "object", readable(space, entry));
}

/** An object as it stands until `flow` has tested its scope, which may fail. */
export function untested(before: StagedObject | undefined, after: StagedObject): StagedObject {
  if (!before) return { ...after, excluded: true };
  // What a server fills in on an entry that we have just made, such as its creator, is our doing.
  const isFilledIn =
    before.ours === "all" &&
    before.dn === after.dn &&
    changedAttributes(before.attributes, after.attributes).every(
      (name) => !before.attributes[name] && (name === "objectclass" || isServerMaintained(name)),
    );
  return isFilledIn ? { ...after, putOutside: true } : after;
}

/** What an entry from a read does to our copy of it, if anything. */
export function stage(staged: StagedObject | undefined, entry: Entry): Staging | undefined {
  const { anchor, dn, stamp, changedAt, attributes } = entry;
  if (!staged) return { object: { anchor, dn, stamp, changedAt, attributes }, effect: "added" };

  const changed = changedAttributes(staged.attributes, attributes);
  const isSame = changed.length === 0 && dn === staged.dn && !staged.missing;
  if (isSame)
    return stamp === staged.stamp ? undefined : { object: { ...staged, stamp }, onlyStamp: true };
  const isRename = staged.dn !== undefined && dn !== undefined && isOtherName(staged.dn, dn);
  const effect = isRename ? "renamed" : changed.length > 0 ? "modified" : undefined;
  const object = {
    ...afterForeignChange(staged, changed),
    dn,
    stamp,
    changedAt,
    attributes,
    missing: undefined,
  };
  return { object, effect };
}
