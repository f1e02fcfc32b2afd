import type { IdentityType } from "../../config/topology.ts";
import { subjectsOf } from "../../model/facts.ts";
import { oncePer } from "../../model/once-per.ts";

/** The facts that a type's identities take from others. */
export const derivedFacts = oncePer(({ facts }: IdentityType) => ({
  borrowed: subjectsOf("borrowed", facts),
  flattened: subjectsOf("flattened", facts),
}));

/** Whether a change to one of its identities has to go through `derivation.ts`. */
export const needsDeriving = oncePer((type: IdentityType) => {
  const { borrowed, flattened } = derivedFacts(type);
  return borrowed.length + flattened.length + type.groupedBy.length + (type.owner?.length ?? 0) > 0;
});
