import type { Path } from "../faults.ts";
import type { JoinSettings } from "../schema/object.ts";
import { type StatedCondition, statedCondition, statedWhen } from "./condition.ts";
import type { Context } from "./context.ts";
import { type StatedValue, statedValues } from "./value.ts";

export interface StatedJoinRule {
  readonly path: Path;
  /** Each is computed from the object, and its target is the metaverse attribute. */
  readonly keys: readonly StatedValue[];
  /** On the object. */
  readonly filter?: StatedCondition;
  /** On the identity. */
  readonly when?: StatedCondition;
}

export function statedJoin(
  settings: JoinSettings,
  parent: Path,
  context: Context,
): StatedJoinRule[] {
  return settings.map(({ filter, when, ...keys }, index) => {
    const path = [...parent, index];
    return {
      path,
      keys: statedValues(keys, path, context),
      filter: filter === undefined ? undefined : statedCondition({ filter }, path, context),
      when: statedWhen(when, path, context),
    };
  });
}
