import { type Change, edited, type Outcome } from "../../model/change.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import { type Attributes, sameValues, type Value } from "../../model/values.ts";
import type { Page, Probe, Sighting } from "../contract.ts";
import type { Edit } from "./edits.ts";
import type { Lines } from "./lines.ts";

/** How objects are written as lines of text. A format does no I/O. */
export interface FileFormat {
  /** In characters. For a longer line `read` is given `OVERLONG`, and refuses its record. */
  readonly maxLineLength: number;
  /** It lets a record run over several lines, so no line that has one can be left out. */
  readonly quote?: string;
  /** A read fails by itself if the file was cut short. */
  readonly showsItsEnd?: boolean;
  /** A record has several lines, so only a blank line shows that the last one is whole. */
  readonly closesWithBlankLine?: boolean;
  /** Nothing lists its names, so one that is misspelt in the rules only shows as always absent. */
  readonly hasNoHeader?: boolean;
  read(lines: Lines): AsyncIterable<Page>;
  /** Where the file may hold objects that no read shows. */
  readonly lookUp?: (lines: Lines, type: string, probes: readonly Probe[]) => Promise<Sighting[]>;
  revise(lines: Lines, type: string, changes: readonly Change[]): Promise<Revision>;
}

/** A format that is not text. It can only be read, and a read fails if the file was cut short. */
export interface BinaryFormat {
  readBytes(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Page>;
}

export function refuseWrites(location: string): never {
  throw new RejoinError(`${location} is of a kind that can only be read.`);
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
  const names: string[] = [];
  for (const name in sent) if (!sameValues(sent[name], readBack[name])) names.push(name);
  for (const name in readBack) if (!(name in sent) && readBack[name]?.length) names.push(name);
  if (names.length === 0) return { status: "done", anchor };
  const respelled = Object.fromEntries(names.map((name) => [name, readBack[name] ?? []]));
  return { status: "done", anchor, respelled };
}
