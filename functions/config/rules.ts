import type { Policy } from "../model/approval.ts";
import type { Attributes, Value } from "../model/values.ts";

// The compiled rules of a space. Each reads attributes and facts (`model/facts.ts`): an object's on
// the way in, and an identity's on the way out. Evaluation is pure, and throws only `ObjectError`.

export interface Formula {
  /** The attributes and facts that it reads. */
  readonly inputs: readonly string[];
  /** Distinct, non-empty values, with any default applied. */
  evaluate(attributes: Attributes): readonly Value[];
}

export interface Condition {
  readonly inputs: readonly string[];
  holds(attributes: Attributes): boolean;
}

export interface Flow extends Formula {
  readonly to: string;
  /** The attributes that its values come from: its inputs, less facts and what only a `when` reads. */
  readonly sources: readonly string[];
  /** Absent if it always does. One that does not apply imports nothing, and exports no change. */
  applies?(attributes: Attributes): boolean;
  /** Also true where `unique` is, and for an exported anchor. */
  readonly once: boolean;
  readonly unique: boolean;
  /** Unique values that name the same attribute here get the number that it gets. */
  readonly sameSuffixAs?: string;
  readonly maxLength?: number;
  /** It names the account, and gets a number where a sibling has that name. */
  readonly uniqueInParent?: boolean;
  /** Which values in the target an export leaves alone: those of others, or members with no identity. */
  readonly leaves?: "foreign" | "unmanaged";
  /** Its values are digests of secrets. */
  readonly secret: boolean;
  readonly reference?: Reference;
}

export interface Reference {
  /** The types that it may point to. */
  readonly types: readonly string[];
  /** The metaverse attribute that stands for an identity in this system, if not its object's name. */
  readonly by?: string;
  /** All that the flow or any mapping could give, whatever the conditions say. It never throws. */
  candidates(attributes: Attributes): readonly Value[];
}

export interface JoinRule {
  /** Such as `mail = Email`, in the file's spelling. */
  readonly label: string;
  /** In order of metaverse attribute. */
  readonly pairs: readonly { readonly metaverse: string; readonly connector: Formula }[];
  /** A key of it is not just copied from the object, and so may fail. */
  readonly isComputed: boolean;
  /** What each side must meet for the rule to find it. */
  readonly filters: { readonly object?: Condition; readonly identity?: Condition };
}

/** All that applies on the way in, or on the way out. */
export interface Direction {
  /** One for each attribute that can be given a value. That of a mapping alone never applies. */
  readonly flows: readonly Flow[];
  /** In a mirror, every other attribute flows too: in if the space projects, and out if it provisions. */
  readonly copiesAll: boolean;
  readonly scope?: Condition;
  readonly period?: Period;
  readonly rules: readonly EventRule[];
  /** The step after the flows. */
  readonly script?: Script;
  /** All that the flows, rules, scripts and, on the way out, the naming read. */
  readonly inputs: readonly string[];
}

/** The time in which an object, or an identity's account, is in force. */
export interface Period {
  readonly inputs: readonly string[];
  /** In milliseconds. `until` is the first moment outside it. */
  of(attributes: Attributes): { readonly from?: number; readonly until?: number };
}

export interface EventRule {
  readonly when?: Condition;
  /** Holds back the whole change, or that to these attributes. */
  readonly abort?: "all" | readonly string[];
  /** The flows of a named mapping. */
  readonly apply: readonly (Formula & Pick<Flow, "to" | "applies">)[];
  readonly call?: Script;
  /** Keeps the change, or that to these attributes, waiting until it is approved. */
  readonly approval?: { readonly policy: Policy; readonly attributes?: readonly string[] };
  /** No later rule is looked at, if this one matches. */
  readonly last: boolean;
}

export interface Script {
  readonly inputs: readonly string[];
  /** The attributes to give other values than those `flowed`. Each has a flow, and no secret. */
  run(attributes: Attributes, flowed: Attributes): Attributes;
}
