import type { Decision, HeldItem } from "../../model/inbox.ts";
import type { ShownItem } from "../inbox.ts";

/** What the next run does after each answer. */
export const EFFECTS: Record<ShownItem["kind"], Record<Decision["answer"], string>> = {
  held: {
    approve: "carries out these changes and what follows from them",
    reject: "leaves these changes undone",
  },
  ambiguous: {
    approve: "makes the link",
    reject: "treats them as different people",
  },
  approval: {
    approve: "applies the change",
    reject: "leaves it unapplied until the data changes",
  },
  error: {
    approve: "tries again",
    reject: "leaves it alone until the fault changes",
  },
};

const DEPARTURE =
  "Whoever has no other source then departs, and their accounts are deleted or disabled as the rules say.";

/** What a release leads to, which a count of changes does not tell. */
export const RELEASES: Record<HeldItem["hazard"], string> = {
  gone: `The objects are taken to be gone. ${DEPARTURE}`,
  excluded: `The objects leave the scope. ${DEPARTURE}`,
  created: "Accounts are created.",
  deleted: "Accounts are deleted.",
  disabled: "Accounts are disabled.",
  renamed: "Accounts are renamed or moved.",
  cleared: "Values are cleared.",
  removed: "Members are removed from groups.",
  overwritten: "Values are overwritten.",
  undone: "What was undone is done again, if the rules still want it.",
};

export function approversOf({ approvers = [] }: ShownItem): string {
  const wanted = approvers.map(({ by, need }) => by.join(need === "any" ? " or " : " and "));
  return wanted.join(", and also ");
}
