import { type Change, edited, type Outcome } from "../../model/change.ts";
import { ObjectError } from "../../model/errors.ts";
import { type Attributes, sameValues, type Value } from "../../model/values.ts";
import type { Page } from "../contract.ts";
import type { Edit } from "./edits.ts";
import type { Lines } from "./lines.ts";

/** How objects are written as lines of text. A format does no I/O. */
export interface FileFormat {
  /** In characters. */
  readonly maxLineLength: number;
  read(lines: Lines): AsyncIterable<Page>;
  revise(lines: Lines, type: string, changes: readonly Change[]): Promise<Revision>;
}

/** The edits that carry out a batch of changes, and what each change comes to once they are saved. */
export interface Revision {
  readonly edits: readonly Edit[];
  readonly outcomes: Outcome[];
}

export type Modify = Extract<Change, { type: "modify" }>;

/** Applies changes in the order given, and answers by number. An `ObjectError` refuses its change alone. */
export function outcomesOf(
  changes: Iterable<readonly [number, Change]>,
  apply: (change: Change) => Outcome,
): Outcome[] {
  const outcomes: Outcome[] = [];
  for (const [index, change] of changes) {
    try {
      outcomes[index] = apply(change);
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      outcomes[index] = { status: "refused", message: error.message };
    }
  }
  return outcomes;
}

/** A file is copied whole anyway, so an edit becomes a replacement of the values that are `held`. */
export function replacementsOf(
  { set, edits = {} }: Modify,
  held: (name: string) => readonly Value[],
): Attributes {
  const results = Object.entries(edits).map(([name, edit]) => [name, edited(held(name), edit)]);
  return { ...set, ...Object.fromEntries(results) };
}

/** `readBack` is what a read will show of the attributes that were `sent`, and of any that came along. */
export function done(anchor: string, sent: Attributes = {}, readBack: Attributes = {}): Outcome {
  const names = Object.keys({ ...sent, ...readBack }).filter(
    (name) => !sameValues(sent[name], readBack[name]),
  );
  if (names.length === 0) return { status: "done", anchor };
  const respelled = Object.fromEntries(names.map((name) => [name, readBack[name] ?? []]));
  return { status: "done", anchor, respelled };
}
