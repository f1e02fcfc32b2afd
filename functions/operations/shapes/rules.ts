import type { Texts } from "./diff.ts";

/** As the file states them: a `${NAME}` is not filled in. */
export interface SpaceRules {
  readonly id: string;
  readonly connector: string;
  /** The connector's, or `computed`. */
  readonly kind: string;
  readonly type: string;
  /** In order. Each is such as `mail = Email`. */
  readonly joins: readonly string[];
  readonly imports: readonly Mapping[];
  readonly exports: readonly Mapping[];
  /** Scope, provisioning, deprovisioning, variables, event rules and the like. */
  readonly settings: readonly { readonly name: string; readonly value: string }[];
}

/** An attribute with alternatives has one for each. */
export interface Mapping {
  readonly to: string;
  readonly how: "copy" | "expression" | "constant";
  readonly from: string;
  readonly when?: string;
  /** Such as `unique` or `default: none`. */
  readonly options: readonly string[];
}

/** An identity, as exports see it, or an object, as imports do. */
export type TrialSubject =
  { readonly identity: string } | { readonly space: string; readonly anchor: string };

/** It has a `result`, or else a `fault`. */
export interface Trial {
  /** What it was tried on. */
  readonly subject: string;
  readonly result?: Texts;
  readonly fault?: string;
  /** The attributes that it reads. */
  readonly reads: readonly (Texts & { readonly attribute: string })[];
}
