import type { Decision } from "../../model/inbox.ts";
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

export function approversOf({ approvers = [] }: ShownItem): string {
  const wanted = approvers.map(({ by, need }) => by.join(need === "any" ? " or " : " and "));
  return wanted.join(", and also ");
}
