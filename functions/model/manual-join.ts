/** The `by` of a link that a person made. */
export const LINKED_BY_HAND = "decision";
/** The `by` of a link whose object a person has made an identity of. */
export const PROJECTED_BY_HAND = "manual projection";
/** The `by` of the writes that put back what a wrong link wrote. */
export const UNLINKING = "unlinking";

export function isProjection(by: string | undefined): boolean {
  return by === "projection" || by === PROJECTED_BY_HAND;
}

/** A person's order about one object. The next run carries it out. */
export interface Directive {
  /** `include` ends an exclusion, and `lift` every ruling. */
  readonly action: "link" | "unlink" | "exclude" | "include" | "lift" | "project";
  readonly space: string;
  readonly anchor: string;
  /** The identity to link it to, or to unlink it from. */
  readonly identity?: string;
  /** The identity gives up the object that it has in that slot. */
  readonly replace?: boolean;
  /** What we wrote to an account that is taken from its identity is not put back. */
  readonly asIs?: boolean;
  /** In words, as things were called when it was given. */
  readonly about: string;
  /** Their login. */
  readonly by: string;
  readonly at: number;
}

/** What directives have settled about an object. It stands whether or not the object is there. */
export interface Ruling {
  readonly space: string;
  readonly anchor: string;
  /** What takes the place of the join rules. */
  readonly verdict?: "excluded" | "project" | "link";
  /** For `link`. */
  readonly identity?: string;
  /** The identities that it does not belong to, whatever the rules say. */
  readonly apart: readonly string[];
  /** Of the last directive. */
  readonly by: string;
  readonly at: number;
}
