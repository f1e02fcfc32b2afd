import { OVERLONG } from "../file/lines.ts";
import type { Cells } from "../flat/header.ts";
import { MEGABYTE, tooLarge } from "./archive.ts";
import { isoDateText } from "./dates.ts";
import { plainNumber } from "./number-formats.ts";
import type { Workbook, Worksheet } from "./workbook.ts";
import {
  MAX_TEXT_LENGTH,
  RichText,
  scanPart,
  unescaped,
  type XmlAttributes,
  type XmlReader,
} from "./xml.ts";

const MAX_SHEET_SIZE = 1000 * MEGABYTE;
const MOST_COLUMNS = 16_384;
/** Stands in a cell that has a fault, so that its row is not empty. */
const UNREADABLE = "?";
const TOO_LONG = { fault: `has over ${MAX_TEXT_LENGTH} characters. Shorten it.` };

export interface SheetRow extends Cells {
  /** By column. `cells` has holes where the sheet has no cell. */
  readonly faults?: ReadonlyMap<number, string>;
}

interface Cell {
  readonly type: string;
  readonly style: number;
  stored?: string;
  hasFormula?: boolean;
}

/** The rows that have a value, in batches. */
export async function* readRows(
  workbook: Workbook,
  { part }: Worksheet,
): AsyncIterable<SheetRow[]> {
  const reader = new RowReader(workbook);
  for await (const _ of scanPart(workbook.archive, part, reader, MAX_SHEET_SIZE)) {
    if (reader.rows.length > 0) yield reader.rows.splice(0);
  }
}

class RowReader implements XmlReader {
  readonly rows: SheetRow[] = [];
  readonly #workbook: Workbook;
  readonly #rich = new RichText();
  #row: { line: number; cells: string[]; faults?: Map<number, string> } = { line: 0, cells: [] };
  #column = -1;
  #cell: Cell | undefined;
  /** Many cells may share one long string, so the size of the sheet does not bound this. */
  #length = 0;

  constructor(workbook: Workbook) {
    this.#workbook = workbook;
  }

  open(element: string, { r: place, t: type = "n", s: style }: XmlAttributes): void {
    if (element === "row") {
      this.#row = { line: Number(place ?? this.#row.line + 1), cells: [] };
      this.#column = -1;
    } else if (element === "c") {
      this.#column = place ? columnOf(place) : this.#column + 1;
      if (this.#column < 0 || this.#column >= MOST_COLUMNS)
        throw new Error("a cell is off the sheet");
      this.#cell = { type, style: Number(style ?? 0) };
    } else {
      this.#rich.open(element);
    }
  }

  close(element: string, text: string): void {
    const cell = this.#cell;
    if (element === "row" && this.#row.cells.length > 0) this.rows.push(this.#row);
    if (!cell) return;
    if (element === "v") cell.stored = text;
    else if (element === "f") cell.hasFormula = true;
    else if (element === "is") cell.stored = this.#rich.take();
    else if (element === "c") this.#place(cell);
    else this.#rich.close(element, text);
  }

  #place(cell: Cell): void {
    this.#cell = undefined;
    const value = this.#valueOf(cell);
    if (value === "") return;
    const isText = typeof value === "string";
    this.#row.cells[this.#column] = isText ? value : UNREADABLE;
    if (!isText) {
      this.#row.faults = (this.#row.faults ?? new Map()).set(this.#column, value.fault);
      return;
    }
    this.#length += value.length;
    if (this.#length > MAX_SHEET_SIZE) {
      throw tooLarge(
        this.#workbook.archive.location,
        `has over ${MAX_SHEET_SIZE / MEGABYTE} MB of text`,
      );
    }
  }

  #valueOf({ type, style, stored, hasFormula }: Cell): string | { fault: string } {
    if (hasFormula && (stored === undefined || (stored === "" && type !== "str"))) {
      return { fault: "is a formula with no saved result. Open the workbook, and save it again." };
    }
    if (!stored) return "";
    if (stored === OVERLONG) return TOO_LONG;
    switch (type) {
      case "s": {
        const shared = this.#workbook.strings[Number(stored)];
        if (shared === OVERLONG) return TOO_LONG;
        return shared ?? { fault: "has lost its text. Type it again." };
      }
      case "inlineStr":
        return stored;
      case "str":
        return unescaped(stored);
      case "b":
        return stored === "1" || stored === "true" ? "TRUE" : "FALSE";
      case "d":
        return isoDateText(stored);
      case "e":
        return { fault: `shows the error ${stored}. Correct it.` };
      default: {
        if (!Number.isFinite(Number(stored))) return { fault: "is not a number. Type it again." };
        const format = this.#workbook.formats[style] ?? plainNumber;
        return (
          format(stored) ?? {
            fault: `is formatted as a date or time, but ${stored} is none. Correct it.`,
          }
        );
      }
    }
  }
}

/** From a place such as `AB12`, counted from 0. */
function columnOf(place: string): number {
  let column = 0;
  for (let index = 0; place.charCodeAt(index) >= 65; index++) {
    column = column * 26 + (place.charCodeAt(index) & 31);
  }
  return column - 1;
}
