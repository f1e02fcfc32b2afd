import { isUtf8 } from "node:buffer";
import type { FixedWidthSettings } from "../../config/kinds/fixed-width.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";

/** Where either occurs, the length of a text is not its width. */
const UNEVEN = { characters: /[\ud800-\udfff]/, bytes: /[\u0080-\uffff]/ };

interface Column {
  readonly name: string;
  readonly start: number;
  readonly width: number;
  readonly align?: "left" | "right";
}

/** Cuts a line into cells by their widths, and puts one together. */
export class Ruler {
  readonly columns: Column[] = [];
  readonly #unit: "characters" | "bytes";
  readonly #isRagged: boolean;
  #width = 0;

  constructor({ columns, widthsIn, ragged, encoding }: FixedWidthSettings, location: string) {
    this.#unit = widthsIn ?? "characters";
    this.#isRagged = ragged ?? false;
    if (widthsIn === "bytes" && new TextDecoder(encoding).encoding !== "utf-8") {
      throw new RejoinError(`${location}: \`widthsIn: bytes\` is only for UTF-8. Remove it.`);
    }
    for (const [name, stated] of Object.entries(columns)) {
      const column = typeof stated === "number" ? { width: stated } : stated;
      this.columns.push({ ...column, name, start: this.#width });
      this.#width += column.width;
    }
  }

  /** Each cell with its spaces, so that a cell that is not changed goes back as it was. */
  cut(line: string): { cells: string[]; fault?: string } {
    const units = this.#unitsOf(line);
    if (typeof units === "string" && units.length === this.#width) {
      return { cells: this.columns.map(({ start, width }) => units.slice(start, start + width)) };
    }
    const pieces = this.columns.map(({ start, width }) => units.slice(start, start + width));
    const cells = pieces.map(textOf);
    if (units.length === this.#width || this.#mayEnd(units)) {
      if (pieces.every((piece) => !Buffer.isBuffer(piece) || isUtf8(piece))) return { cells };
      return { cells, fault: "a column ends inside a character. Correct `columns` or `widthsIn`." };
    }
    return { cells, fault: this.#lengthFault(line, units.length) };
  }

  /** Throws `ObjectError` if a cell does not fit. */
  join(cells: readonly string[]): string {
    const padded = this.columns.map(({ name, width, align }, index) => {
      const cell = cells[index] ?? "";
      const { length } = this.#unitsOf(cell);
      if (length > width) {
        throw new ObjectError(
          `${name} has ${length} ${this.#unit}, but its column holds ${width}. Shorten it in the export, or widen the column.`,
        );
      }
      const spaces = " ".repeat(width - length);
      return align === "right" ? spaces + cell : cell + spaces;
    });
    return this.#isRagged ? padded.join("").trimEnd() : padded.join("");
  }

  #unitsOf(text: string): Units {
    if (!UNEVEN[this.#unit].test(text)) return text;
    return this.#unit === "bytes" ? Buffer.from(text) : [...text];
  }

  #mayEnd(units: Units): boolean {
    if (units.length < this.#width) return this.#isRagged;
    return textOf(units.slice(this.#width)).trim() === "";
  }

  #lengthFault(line: string, length: number): string {
    const fault = `the line has ${length} ${this.#unit} where the columns have ${this.#width}.`;
    if (length > this.#width) return `${fault} Shorten it, or correct \`columns\`.`;
    if (Buffer.byteLength(line) === this.#width) {
      return `${fault} If the widths count bytes, set \`widthsIn: bytes\`.`;
    }
    return `${fault} Complete it, or set \`ragged: true\` if lines lack their last spaces, or \`skipLines\` for a title.`;
  }
}

type Units = string | string[] | Buffer;

function textOf(units: Units): string {
  return Array.isArray(units) ? units.join("") : units.toString();
}
