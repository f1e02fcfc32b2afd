import { withoutLineEnd } from "../file/lines.ts";
import { GUARDS } from "./guard.ts";
import type { Row } from "./rows.ts";

// A spreadsheet that expects another delimiter would start a cell, perhaps a formula, at any of these.
const NEEDS_QUOTES = /[,;\t"\r\n|]/;

/** The cell that a spreadsheet shows as this text. */
export const guardCell = GUARDS.all.write;

export function quoteCell(cell: string, delimiter: string): string {
  return NEEDS_QUOTES.test(cell) || cell.includes(delimiter) ? quoted(cell) : cell;
}

export function quoted(cell: string): string {
  return `"${cell.replaceAll('"', '""')}"`;
}

/** Each cell exactly as the file spells it, with its quotes and spaces. */
export function spelledCells(row: Row, delimiter: string): string[] {
  const pieces = withoutLineEnd(row.text).split(delimiter);
  return row.cells.map((cell) => pieces.splice(0, cell.split(delimiter).length).join(delimiter));
}
