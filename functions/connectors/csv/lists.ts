// A cell with several values. Its guard against formulas covers the first, and each later value has
// its own, since a spreadsheet may be told to split at the separator.
import { ObjectError } from "../../model/errors.ts";
import { isBytes, sameValues, type Value } from "../../model/values.ts";
import { guardCell, readCell } from "./cells.ts";

/** Without a separator, a cell holds at most one. */
export function readValues(cell: string, separator: string | undefined): Value[] {
  const text = readCell(cell);
  if (text === "") return [];
  if (separator === undefined) return [text];
  const pieces = text.split(markOf(separator));
  const values = new Set(
    pieces.map((piece, index) => (index > 0 ? readCell(piece) : piece.trim())),
  );
  values.delete("");
  return [...values];
}

/** The cell that reads as these values, each trimmed. Throws `ObjectError` if none does. */
export function formatValues(
  values: readonly Value[],
  separator: string | undefined,
  label: string,
): string {
  if (values.some(isBytes)) throw new ObjectError(`${label} is binary, but a cell holds text.`);
  if (separator === undefined) {
    if (values.length <= 1) return guardCell(values[0] ?? "");
    throw new ObjectError(
      `${label} has ${values.length} values, but a cell holds one. Give the column a separator under \`multiValued\`.`,
    );
  }
  const texts = [...new Set(values.map((value) => value.trim()))].filter(Boolean);
  const guarded = texts.map((text, index) => (index > 0 ? guardCell(text) : text));
  const cell = guardCell(guarded.join(separator));
  const readBack = readValues(cell, separator);
  if (sameValues(readBack, texts)) return cell;
  const [value, mark] = [texts.find((text, index) => text !== readBack[index]), markOf(separator)];
  throw new ObjectError(
    `${label} has the value ${JSON.stringify(value)}, which would be split at ${JSON.stringify(mark)}. Choose another separator under \`multiValued\`.`,
  );
}

/** Spaces around a separator are written, but need not be there. */
function markOf(separator: string): string {
  return separator.trim() || separator;
}
