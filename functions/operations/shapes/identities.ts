import type { Person, Texts } from "./diff.ts";

export interface SearchHit extends Person {
  readonly type: string;
  readonly departed?: true;
  /** The values that matched, by attribute or account. */
  readonly matches: Readonly<Record<string, readonly string[]>>;
}

/** Why something is not as one might expect. */
export interface Why {
  /** Such as `out of scope`, `held` or `awaiting approval`. */
  readonly cause: string;
  readonly detail: string;
  /** The inbox item through which a person can change that. */
  readonly item?: string;
}

export interface IdentityDetail extends Person {
  readonly type: string;
  readonly departed?: true;
  readonly owner?: string;
  /** One for each space that it is linked in, and for each target where it is not. */
  readonly accounts: readonly AccountDetail[];
  readonly attributes: readonly ValueDetail[];
  /** Inbox items about it that belong to no account. */
  readonly reasons: readonly Why[];
}

export interface AccountDetail {
  readonly space: string;
  readonly connector: string;
  /** `source`: it is only read. `none`: there is no account, and `reasons` say why. */
  readonly state: "source" | "none" | "in line" | "differs" | "disabled" | "left alone";
  readonly anchor?: string;
  /** Its DN, or else its anchor. */
  readonly name?: string;
  /** `projection`, `provisioning`, a person's decision, or a join rule. */
  readonly linkedBy?: string;
  /** What a run would do to it. */
  readonly wanted?: string;
  readonly reasons: readonly Why[];
}

export interface ValueDetail extends Texts {
  readonly attribute: string;
  readonly source?: string;
  readonly authority: string;
  readonly lost: readonly (Texts & Why & { readonly source: string })[];
}

export interface ObjectSummary {
  readonly space: string;
  readonly anchor: string;
  /** Its DN, or else its anchor. */
  readonly name: string;
  /** `gone`: the last read did not show it. */
  readonly state: "linked" | "unlinked" | "excluded" | "out of scope" | "gone";
  readonly identity?: Person;
}

export interface ObjectDetail extends ObjectSummary {
  /** Whether a manual join stands on it, which `lift` would end. */
  readonly hasRuling: boolean;
  readonly attributes: readonly (Texts & { readonly attribute: string })[];
  /** Why it is linked to nobody, or speaks for nobody. */
  readonly reasons: readonly Why[];
}
