import type { Change } from "../../model/change.ts";
import type { JournalEntry } from "../../model/journal.ts";

/** The start of a list, as text. Bytes read `(20 bytes)`, a secret `(secret)`, and long text is cut. */
export interface Texts {
  readonly values: readonly string[];
  /** How many are left out. */
  readonly more?: number;
  /** Of references: for each value, the id of the identity that it names, if there is one. */
  readonly identities?: readonly (string | null)[];
}

export interface AttributeDiff {
  readonly attribute: string;
  readonly before: Texts;
  readonly after: Texts;
  /** Such as `from hr`. */
  readonly note?: string;
}

export interface Person {
  readonly id: string;
  readonly label: string;
}

export interface ObjectPlace {
  readonly space: string;
  readonly anchor: string;
}

/** Where to look something up: an identity by its id, or an object. */
export type Place = { readonly identity: string } | ObjectPlace;

/** One thing that happened, or that would: in a run, a timeline or a preview. */
export interface Diff {
  readonly kind: JournalEntry["kind"] | "adopted" | "item" | "unowned" | "not restored";
  /** Of a write. */
  readonly type?: Change["type"];
  /** One line that says it all but the attributes. */
  readonly summary: string;
  readonly connector?: string;
  readonly identity?: Person;
  /** Absent in a preview, and for an account that it deleted. */
  readonly object?: ObjectPlace;
  readonly attributes: readonly AttributeDiff[];
  /** Absent in a preview. */
  readonly at?: string;
  readonly run?: string;
}
