import { ObjectError } from "../../model/errors.ts";
import type { Attributes, Value } from "../../model/values.ts";
import { OVERLONG, withoutLineEnd } from "../file/lines.ts";
import { type Cells, type Header, nameKey } from "./header.ts";
import type { Reader } from "./layout.ts";
import { formatValues, readValues, valuesReadBack } from "./lists.ts";
import { labelOf, type Sheet } from "./sheet.ts";
import type { Spelling } from "./spelling.ts";

export const MOST_CELLS = 100_000;

const TOTAL_LABEL = /^(grand |sub-?)?totals?(:.*| [^\d\r\n]*\d.*)?$/i;
/** Nothing, or the rule that a report draws under its header. */
const NO_CONTENT = /^[\s=-]*$/;

export interface TableRow extends Cells {
  /** Why its cells are not to be trusted, where its format can tell. */
  readonly fault?: string;
  /** As the file has it, where that is text. */
  readonly text?: string;
}

/** Rows of cells under named columns. */
export class Table implements Reader<TableRow> {
  readonly noun = "row";
  readonly header: Header;
  readonly #sheet: Sheet;
  readonly #spelling: Spelling;

  constructor(header: Header, sheet: Sheet, spelling: Spelling) {
    this.header = header;
    this.#sheet = sheet;
    this.#spelling = spelling;
  }

  /** Neither empty nor the header, which paged reports and joined files repeat. */
  readonly isData = ({ cells }: Pick<Cells, "cells">): boolean =>
    hasContent(cells) &&
    !this.header.keys.every((key, index) => nameKey(cells[index] ?? "") === key);

  readonly faultOf = ({ cells, fault, text = "" }: TableRow): string | undefined => {
    const { maxRowLength } = this.#sheet;
    if (isLongerThan(text, maxRowLength)) {
      return `the row is longer than ${maxRowLength} characters. Shorten it.`;
    }
    if (cells.length > MOST_CELLS) return `the row has more than ${MOST_CELLS} cells. Shorten it.`;
    if (isTotal(cells)) return "the row looks like a report's total, not an object. Remove it.";
    const expected = this.header.keys.length;
    if (cells.length === expected) return fault;
    const advice =
      cells.length > expected ? "Quote any cell that holds a delimiter." : "Complete it.";
    return `the row has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} where the header has ${expected}. ${advice}`;
  };

  readonly valuesOf = ({ cells }: TableRow, attribute: string): Value[] => {
    const cell = cells[this.header.columns.get(attribute) ?? -1] ?? "";
    return readValues(cell, this.#sheet.separators.get(attribute), this.#spelling);
  };

  /** The cells of a row, or of a new one, with `set` in them, and what a read will show of `set`. */
  fill(set: Attributes, row?: TableRow) {
    const cells = row ? [...row.cells] : this.header.keys.map(() => "");
    const readBack: Record<string, readonly Value[]> = {};
    for (const name in set) {
      const values = set[name] ?? [];
      const separator = this.#sheet.separators.get(name);
      const cell = formatValues(values, separator, this.#spelling, labelOf(this.#sheet, name));
      cells[this.header.columns.get(name) ?? -1] = cell;
      if (cell !== "") readBack[name] = valuesReadBack(values, cell, separator, this.#spelling);
    }
    if (this.isData({ cells }) && !isTotal(cells)) return { cells, readBack };
    throw new ObjectError("The row would read as a repeated header, a rule or a total.");
  }
}

export function hasContent(cells: readonly string[]): boolean {
  return cells.some((cell) => !NO_CONTENT.test(cell));
}

function isLongerThan(text: string, limit: number): boolean {
  return text.includes(OVERLONG) || (text.length > limit && withoutLineEnd(text).length > limit);
}

/** It would otherwise become a person called Total, with an account. */
function isTotal(cells: readonly string[]): boolean {
  const label = cells.findIndex((cell) => cell.trim() !== "");
  if (!TOTAL_LABEL.test(cells[label]?.trim() ?? "")) return false;
  return cells.slice(label + 1).every((cell) => !/\p{L}/u.test(cell));
}
