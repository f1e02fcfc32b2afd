import type { Change, Outcome } from "../../model/change.ts";
import { ObjectError } from "../../model/errors.ts";
import { MOST_PIECES } from "../../model/limits.ts";
import type { Attributes } from "../../model/values.ts";
import { type Edit, END } from "../file/edits.ts";
import { done, type Modify, outcomesOf, type Revision, replacementsOf } from "../file/format.ts";
import { lengthOf } from "../file/lines.ts";
import type { Batches, Layout, Rendered } from "./layout.ts";
import { anchorFault } from "./read.ts";
import { labelOf, type Sheet } from "./sheet.ts";

export interface Span {
  readonly line: number;
  readonly lineCount: number;
}

export async function revise<Row extends Span>(
  batches: Batches<Row>,
  sheet: Sheet,
  changes: readonly Change[],
): Promise<Revision> {
  const found = new Map<string, Row[]>();
  let wanted: Set<string> | undefined;
  let layout: Layout<Row> | undefined;
  for await (const batch of batches) {
    layout = batch.layout;
    for (const row of batch.rows) {
      wanted ??= new Set(changes.map((change) => anchorOf(change, sheet)));
      for (const anchor of layout.valuesOf(row, sheet.anchor)) {
        if (!wanted.has(anchor)) continue;
        // A copy, since a slice of text would keep its whole chunk of the file in memory.
        const copy = structuredClone(row);
        if (!found.get(anchor)?.push(copy)) found.set(structuredClone(anchor), [copy]);
      }
    }
  }
  if (!layout) throw new Error(`${sheet.location} gave no layout`);
  const draft = new Draft(sheet, layout, found);
  const outcomes = outcomesOf(changes.entries(), (change) => draft.apply(change));
  return { edits: draft.edits(), outcomes };
}

function anchorOf(change: Change, sheet: Sheet): string {
  return change.type === "add" ? (change.set[sheet.anchor]?.[0] ?? "").trim() : change.anchor;
}

class Draft<Row extends Span> {
  readonly #sheet: Sheet;
  readonly #layout: Layout<Row>;
  /** The records that hold each anchor that a change names. */
  readonly #found: ReadonlyMap<string, readonly Row[]>;
  readonly #anchorLabel: string;
  readonly #added = new Set<string>();
  readonly #newLines: string[] = [];
  readonly #edits: Edit[] = [];

  constructor(sheet: Sheet, layout: Layout<Row>, found: ReadonlyMap<string, readonly Row[]>) {
    this.#sheet = sheet;
    this.#layout = layout;
    this.#found = found;
    this.#anchorLabel = labelOf(sheet, sheet.anchor);
  }

  apply(change: Change): Outcome {
    const anchor = anchorOf(change, this.#sheet);
    switch (change.type) {
      case "add":
        return this.#add(anchor, change.set);
      case "modify":
        return this.#modify(change);
      case "delete":
        this.#replace(this.#onlyRow(anchor), []);
        return done(anchor);
      case "rename":
        throw new ObjectError(`A ${this.#layout.noun} has no name to change.`);
    }
  }

  edits(): readonly Edit[] {
    if (this.#added.size === 0) return this.#edits;
    const { opening = [] } = this.#layout;
    return [...opening, ...this.#edits, { line: END, remove: 0, insert: this.#newLines }];
  }

  #add(anchor: string, set: Attributes): Outcome {
    const { noun } = this.#layout;
    const label = this.#anchorLabel;
    if (anchor === "")
      throw new ObjectError(`A new ${noun} needs a value for ${label}. Export one.`);
    if (this.#found.has(anchor) || this.#added.has(anchor)) {
      throw new ObjectError(
        `${this.#sheet.location} already has a ${noun} with ${label} ${anchor}.`,
      );
    }
    const { lines, readBack } = this.#render(anchor, set);
    this.#added.add(anchor);
    for (const line of lines) this.#newLines.push(line);
    return done(anchor, set, readBack);
  }

  #modify(change: Modify): Outcome {
    const row = this.#onlyRow(change.anchor);
    const set = replacementsOf(change, (name) => this.#layout.valuesOf(row, name));
    const { lines, readBack } = this.#render(change.anchor, set, row);
    this.#replace(row, lines);
    return done(change.anchor, set, readBack);
  }

  #render(anchor: string, set: Attributes, row?: Row): Rendered {
    const { anchor: name, maxRowLength } = this.#sheet;
    const rendered = this.#layout.render(set, row);
    const anchors = rendered.readBack[name];
    if (name in set && (anchors?.length !== 1 || anchors[0] !== anchor)) {
      throw new ObjectError(
        `${this.#anchorLabel} is the anchor, so it has one value, which cannot change.`,
      );
    }
    if (rendered.lines.length > MOST_PIECES) {
      throw new ObjectError(`The record would have more than ${MOST_PIECES} lines.`);
    }
    if (lengthOf(rendered.lines) < maxRowLength) return rendered;
    throw new ObjectError(
      `The ${this.#layout.noun} would reach the limit of ${maxRowLength} characters.`,
    );
  }

  #replace({ line, lineCount }: Row, insert: readonly string[]): void {
    this.#edits.push({ line, remove: lineCount, insert });
  }

  #onlyRow(anchor: string): Row {
    const [sheet, layout] = [this.#sheet, this.#layout];
    const [row, twin] = this.#found.get(anchor) ?? [];
    const key = `${this.#anchorLabel} ${anchor}`;
    if (!row) throw new ObjectError(`${sheet.location} has no ${layout.noun} with ${key}.`);
    const fault = twin
      ? `${key} is on line ${twin.line} too. Remove one.`
      : (layout.faultOf(row) ??
        anchorFault(layout.valuesOf(row, sheet.anchor), layout.noun, sheet));
    if (fault) throw new ObjectError(`${sheet.placeOf(row.line)}: ${fault}`);
    return row;
  }
}
