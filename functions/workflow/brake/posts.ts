import { type Checkpost, HAZARDS, type HazardKind } from "../../model/hazard.ts";
import type { StepName } from "../../model/work.ts";

/** For each place where changes wait: the step that counts them, and the one that they go back to. */
export const POSTS: Record<Checkpost, { readonly count: StepName; readonly resume: StepName }> = {
  imports: { count: "brakeImports", resume: "leave" },
  // The account may have appeared while they waited.
  creations: { count: "brakeCreations", resume: "reverseJoin" },
  exports: { count: "brakeExports", resume: "update" },
};

export function stepThatCounts(kind: HazardKind): StepName {
  const isAt = (post: Checkpost) => HAZARDS[post].some((other) => other === kind);
  return POSTS[isAt("imports") ? "imports" : isAt("creations") ? "creations" : "exports"].count;
}
