// A cell with several values.
import { ObjectError } from "../../model/errors.ts";
import { MOST_PIECES } from "../../model/limits.ts";
import { isBytes, sameValues, type Value } from "../../model/values.ts";
import { PLAIN, type Spelling } from "./spelling.ts";

/** Without a separator, a cell holds at most one. Throws `ObjectError` if it holds too many. */
export function readValues(
  cell: string,
  separator: string | undefined,
  spelling: Spelling,
): Value[] {
  const text = spelling.read(cell);
  if (text === "") return [];
  if (separator === undefined) return [text];
  const { inner = PLAIN } = spelling;
  const pieces = text.split(markOf(separator), MOST_PIECES + 1);
  if (pieces.length > MOST_PIECES) {
    throw new ObjectError(`a list has more than ${MOST_PIECES} values. Shorten it.`);
  }
  const values = new Set(
    pieces.map((piece, index) => (index > 0 ? inner.read(piece) : piece.trim())),
  );
  values.delete("");
  return [...values];
}

/** The values of several cells, each once. */
export function readAll(
  cells: readonly string[],
  separator: string | undefined,
  spelling: Spelling,
): Value[] {
  if (cells.length <= 1) return readValues(cells[0] ?? "", separator, spelling);
  return [...new Set(cells.flatMap((cell) => readValues(cell, separator, spelling)))];
}

/** What a read will show of `values`, whose cell this is. Most go into it as they are. */
export function valuesReadBack(
  values: readonly Value[],
  cell: string,
  separator: string | undefined,
  spelling: Spelling,
): readonly Value[] {
  if (separator === undefined && cell === values[0]) return values;
  return readValues(cell, separator, spelling);
}

/** The cell that reads as these values, each trimmed. Throws `ObjectError` if none does. */
export function formatValues(
  values: readonly Value[],
  separator: string | undefined,
  spelling: Spelling,
  label: string,
): string {
  if (values.some(isBytes)) throw new ObjectError(`${label} is binary, but the file holds text.`);
  if (separator === undefined) {
    if (values.length <= 1) return spelling.write(values[0] ?? "", label);
    throw new ObjectError(
      `${label} has ${values.length} values, but a cell holds one. Give the column a separator under \`multiValued\`.`,
    );
  }
  const { inner = PLAIN } = spelling;
  const texts = [...new Set(values.map((value) => value.trim()))].filter(Boolean);
  const pieces = texts.map((text, index) => (index > 0 ? inner.write(text, label) : text));
  const cell = spelling.write(pieces.join(separator), label);
  const readBack = readValues(cell, separator, spelling);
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
