import { parseOffset, wallTimeOf } from "../../model/calendar.ts";
import { ObjectError } from "../../model/errors.ts";
import { fromBytes, fromText, isBytes, toBytes, type Value } from "../../model/values.ts";
import type { Cell, Column, ColumnType } from "./dialect.ts";

const BOOLEANS = new Map([
  ...["1", "true", "t", "yes", "y"].map((word) => [word, "1"] as const),
  ...["0", "false", "f", "no", "n"].map((word) => [word, "0"] as const),
]);
const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(\.\d+)?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const STORED_TIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:(\.\d*[1-9])0*|\.0*)?$/;
const DAY = /^(\d{4})-(\d\d)-(\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?(?:Z|[+-][\d:]+)?)?$/;

const TAKES: Partial<Record<ColumnType, string>> = {
  integer: "a whole number",
  decimal: "a number such as 12.50",
  boolean: "TRUE or FALSE",
  date: "a date as YYYY-MM-DD",
  timestamp: "a time as YYYY-MM-DDTHH:MM:SS",
  instant: "a time as YYYY-MM-DDTHH:MM:SSZ",
  uuid: "a UUID",
};

/** NULL and empty text are both no value. */
export function valueOfCell(column: Column, cell: Cell | undefined): Value | undefined {
  if (!cell) return undefined;
  return column.type === "bytes" ? textOfCell(column, cell) : fromText(textOfCell(column, cell));
}

/** Not normalised, so that a key still finds its row. */
export function textOfCell({ type }: Column, cell: string): string {
  switch (type) {
    case "boolean": {
      // MySQL's booleans are small integers, and may hold others.
      const bit = BOOLEANS.get(cell);
      return bit === undefined ? cell : bit === "1" ? "TRUE" : "FALSE";
    }
    case "timestamp":
      return cell.replace(STORED_TIME, "$1T$2$3");
    case "instant":
      return cell.replace(STORED_TIME, "$1T$2$3Z");
    case "bytes":
      return fromBytes(Buffer.from(cell, "hex"));
    default:
      return cell;
  }
}

/** Nothing if the value does not fit the type. A server would guess at some of those, or round them. */
export function cellIfFits({ type, native }: Column, value: Value): string | undefined {
  if (type === "bytes") return toBytes(value).toString("hex");
  if (isBytes(value)) return undefined;
  switch (type) {
    case "integer":
      return INTEGER.test(value) ? value : undefined;
    case "decimal":
      return DECIMAL.test(value) ? value : undefined;
    case "uuid":
      return UUID.test(value) ? value : undefined;
    case "boolean":
      if (native === "tinyint" && INTEGER.test(value)) return value;
      return BOOLEANS.get(value.toLowerCase());
    case "date":
      return dateCell(value);
    case "timestamp":
    case "instant":
      return timeCell(value);
    default:
      return value;
  }
}

/** The cell that stands for all of an attribute's values. Throws `ObjectError`. */
export function cellOf(column: Column, values: readonly Value[]): Cell {
  const { name, type } = column;
  const value = values[0];
  if (value === undefined) return type === "text" && column.defaultsNotNull ? "" : null;
  if (values.length > 1) {
    throw new ObjectError(`column ${name} holds one value; put several in a table of \`children\``);
  }
  const cell = cellIfFits(column, value);
  if (cell !== undefined) return cell;
  const given = isBytes(value) ? "binary data" : JSON.stringify(value);
  throw new ObjectError(`column ${name} takes ${TAKES[type] ?? "text"}, not ${given}`);
}

/** As the most lenient of servers compares. */
export function loosely(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").trimEnd().toUpperCase();
}

/** Of a time in a cell, taken as UTC. */
export function millisecondOfCell(cell: string): number {
  return Date.parse(`${cell.replace(" ", "T")}Z`);
}

export function cellOfMillisecond(millisecond: number): string {
  return new Date(millisecond).toISOString().slice(0, 19).replace("T", " ");
}

/** Midnight in any zone stands for its day. */
function dateCell(value: Value): string | undefined {
  const match = DAY.exec(value);
  const exists =
    match && wallTimeOf([Number(match[1]), Number(match[2]), Number(match[3])]) !== undefined;
  return exists ? value.slice(0, 10) : undefined;
}

/** In UTC, if the value has an offset. */
function timeCell(value: Value): string | undefined {
  const match = TIME.exec(value);
  if (!match) return undefined;
  const [fraction = "", zone = "Z"] = match.slice(7);
  const time = wallTimeOf(match.slice(1, 7).map((field) => Number(field ?? 0)));
  const offset = parseOffset(zone);
  if (time === undefined || offset === undefined) return undefined;
  return cellOfMillisecond(time - offset) + fraction;
}
