import type { ValueChanges } from "./journal.ts";

export const FATES = ["keep", "disable", "delete"] as const;

/** A person's wish to take a run back. */
export interface Undo {
  readonly run: string;
  /** Their login. */
  readonly by: string;
  /** What becomes of the accounts that the run created. */
  readonly created: (typeof FATES)[number];
}

export interface Rename {
  readonly before: string;
  readonly after: string;
}

/** Whom a reference meant. With no `id`, an account that is no longer there. */
export interface Referent {
  readonly id?: string;
  /** They had lost their right to be pointed to already, which may be the very fault. */
  readonly wasRetired?: true;
}

/** The parts of a restoration, in order. References come last, when every account has its name back. */
export const PARTS = ["values", "name", "references"] as const;
export type Part = (typeof PARTS)[number];

/**
 * The net of some writes to one account, which is to be taken back. That of an undo then stays as a
 * hold, and shrinks to what the rules would still do again.
 */
export interface Reversal {
  readonly anchor: string;
  readonly dn?: string;
  /** What the journal gives as the cause of its writes. */
  readonly by: string;
  /** Absent for an account that was unlinked. */
  readonly undo?: Omit<Undo, "by"> & {
    /** That of the run that undoes. */
    readonly epoch: number;
    /** Where in the journal the run that is undone begins. */
    readonly since: number;
  };
  readonly pending: readonly Part[];
  /** A person has let the rules have their way. */
  readonly approved?: true;

  readonly changes: ValueChanges;
  readonly name?: Rename;
  readonly created?: true;
  readonly deleted?: true;
  readonly deprovisioned?: true;
  /** Whether the writes left it disabled, if they changed that. */
  readonly disabled?: boolean;
  /** The attributes whose former values were that system's own word. */
  readonly theirs?: readonly string[];
  /** By run, what later runs have written to the same. It is kept until the restoration is done. */
  readonly later?: Readonly<Record<string, Pick<Reversal, "changes" | "name">>>;
  /** By attribute, then by name. Accounts may be renamed, and identities stay. */
  readonly referents?: Readonly<Record<string, Readonly<Record<string, Referent>>>>;
}

/** The `action` of the journal's entries about what could not be restored. */
export const NOT_RESTORED = "not restored";

export function isToBeDeleted({ created, undo }: Reversal): boolean {
  return created === true && undo?.created === "delete";
}

export function causeOf({ run }: Pick<Undo, "run">): string {
  return `undo ${run}`;
}
