import type { Change } from "./change.ts";
import type { Value } from "./values.ts";

/** What a plan does to one attribute. The values that stay are not named. */
export interface PlannedValues {
  readonly remove: readonly Value[];
  readonly add: readonly Value[];
  /** Written on the way and taken away again, or the reverse. */
  readonly via: readonly Value[];
}

/** The net change of one account, as a saved plan has it. */
export interface SavedChange {
  readonly space: string;
  /** For whom it is written last, and for whom before that. */
  readonly identity: string;
  readonly formerly?: readonly string[];
  /** It is still there in the end, and is not that identity's. */
  readonly unlinked?: true;
  /** It is deleted, and the identity has another in the end. */
  readonly replaced?: true;
  readonly type: Change["type"];
  /** Its DN, or else its anchor. */
  readonly name: string;
  readonly newName?: string;
  /** The DNs that it has on the way. */
  readonly via?: readonly string[];
  /** The attributes that lose all their values on the way. */
  readonly emptied?: readonly string[];
  /** A digest of what the account has, and the plan leaves alone. */
  readonly rest: string;
  /** Digests of the identity's values. There are several where a write flows back into them. */
  readonly sources: readonly string[];
  readonly attributes: Readonly<Record<string, PlannedValues>>;
}

export interface StoredChange extends SavedChange {
  /** Its identity and its place in the plan. */
  readonly id: string;
}

export const REASONS = {
  unplanned: "it is not in the plan",
  source: "its source data has changed since the plan",
  account: "the account has changed since the plan",
  appeared: "an account has appeared since the plan",
  differs: "it would now be changed in another way than planned",
  taken: "a unique value that was planned for it has been taken",
  held: "the brake holds it",
  uncalledFor: "it is no longer called for, or waits for a connector, a person or another change",
} as const;

/** A change that a run under a plan refused, or that was planned and did not happen. */
export interface Refusal {
  readonly space: string;
  readonly type: Change["type"];
  /** The account's name, or for one that has none yet, whose it would be. */
  readonly name: string;
  readonly reason: string;
  /** The run did write some of what was planned for it. */
  readonly partly?: true;
}
