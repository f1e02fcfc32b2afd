import type { Change } from "./change.ts";
import { type Attributes, except, NO_VALUES, type Value } from "./values.ts";

export interface ValueChange {
  readonly before: readonly Value[];
  readonly after: readonly Value[];
  /** Of a list, only the values that went and those that came. */
  readonly partial?: true;
  /** Values that named someone who has since been forgotten are left out. */
  readonly redacted?: true;
}

export type ValueChanges = Readonly<Record<string, ValueChange>>;

/** Something that happened. Attribute names are in lower case, and a secret is its digest. */
export type Happening = {
  readonly identity?: string;
  /** `connector/objectType`, or for a decision perhaps a connector alone. */
  readonly space?: string;
  readonly anchor?: string;
  readonly dn?: string;
} & (
  | {
      readonly kind: "write";
      readonly type: Change["type"];
      readonly newDn?: string;
      readonly changes: ValueChanges;
      /** `provision`, `export` or `deprovision`, or what else called for it. */
      readonly by: string;
      /** The attributes whose values an event rule chose. */
      readonly ruled?: readonly string[];
      /** The attributes in which it replaced that system's own word. */
      readonly theirs?: readonly string[];
      /** Whether it left the account disabled, if it changed that. */
      readonly disabled?: boolean;
      /** Its answer was lost, and a later read showed it. It may be in the journal twice. */
      readonly recovered?: true;
    }
  /** `by` is as in a link. */
  | { readonly kind: "linked" | "unlinked"; readonly by: string }
  | {
      readonly kind: "values";
      readonly changes: ValueChanges;
      /** The slot that each attribute came from before, and after. */
      readonly origins: Readonly<
        Record<string, { readonly before?: string; readonly after?: string }>
      >;
    }
  | { readonly kind: "departed" | "returned" }
  | { readonly kind: "owner"; readonly owner: string }
  /** By a person, or by the `brake` or the `clock`. */
  | {
      readonly kind: "decision";
      readonly by: string;
      readonly action: string;
      readonly about: string;
      /** When a person gave it, if it then waited for a run. */
      readonly decidedAt?: number;
    }
);

export const ENTRY_KINDS: readonly Happening["kind"][] = [
  "write",
  "linked",
  "unlinked",
  "values",
  "departed",
  "returned",
  "owner",
  "decision",
];

export type JournalEntry = Happening & { readonly at: number; readonly run: string };

/** From this many values on, a change is given by its difference. */
const LONG_LIST = 20;

export function changesOf(names: readonly string[], before: Attributes, after: Attributes) {
  const changes: Record<string, ValueChange> = {};
  for (const name of names) {
    const [was, is] = [before[name] ?? NO_VALUES, after[name] ?? NO_VALUES];
    const isLong = Math.min(was.length, is.length) >= LONG_LIST;
    changes[name] = isLong
      ? { before: except(was, is), after: except(is, was), partial: true }
      : { before: was, after: is };
  }
  return changes;
}
