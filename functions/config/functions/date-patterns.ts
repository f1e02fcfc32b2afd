import { wallTimeOf, type Zone } from "../../model/calendar.ts";
import { FIELDS, type Field, type Unit } from "./date-fields.ts";
import { type DateFormat, type DateReader, isoDay, isoInstant } from "./date-text.ts";

/** A field, or text that stands for itself. */
type Piece = Field | string;
type Reading = Partial<Record<Unit, number>>;

const PIECE = /'([^']*)'|([A-Za-z'])\2*|[^A-Za-z']+/g;
const NEEDED: readonly Unit[] = ["year", "month", "day"];

/** A format such as `dd.MM.yyyy`. Throws if it holds letters that mean nothing. */
export function patternFormat(pattern: string): DateFormat {
  const pieces = [...pattern.matchAll(PIECE)].map(([whole, quoted, letter]) =>
    letter ? fieldOf(whole, pattern) : (quoted ?? whole),
  );
  let read: DateReader | undefined;
  return {
    reader: () => (read ??= readerOf(pieces, pattern)),
    write(instant, zone) {
      const reading = readingAt(instant, zone);
      return pieces
        .map((piece) => (isField(piece) ? piece.write(reading[piece.unit]) : piece))
        .join("");
    },
  };
}

function fieldOf(letters: string, pattern: string): Field {
  const field = FIELDS.get(letters);
  if (field) return field;
  throw new Error(
    `"${letters}" means nothing in the date format "${pattern}"; use ${[...FIELDS.keys()].join(", ")} ` +
      "and other letters in single quotes, or one of iso, ldap, filetime and unix",
  );
}

function readerOf(pieces: readonly Piece[], pattern: string): DateReader {
  const fields = pieces.filter(isField);
  checkReadable(fields, pattern);
  checkSeparated(pieces, pattern);
  const shapes = pieces.map((piece) =>
    isField(piece) ? `(${piece.shape})` : piece.replace(/\W/g, "\\$&"),
  );
  const shape = new RegExp(`^${shapes.join("")}$`, "i");
  return (text, zone) => {
    const [, ...parts] = shape.exec(text) ?? [];
    const reading: Reading = {};
    for (const [index, field] of fields.entries()) {
      const part = parts[index];
      const value = part === undefined ? undefined : field.read(part);
      if (value === undefined) return undefined;
      reading[field.unit] = value;
    }
    return isoTextOf(reading, zone);
  };
}

function checkReadable(fields: readonly Field[], pattern: string): void {
  const units = fields.map(({ unit }) => unit);
  const has = (...names: string[]) =>
    fields.some((field) => names.some((name) => FIELDS.get(name) === field));
  const refuse = (fault: string) => new Error(`to be read, the date format "${pattern}" ${fault}`);
  const missing = NEEDED.find((unit) => !units.includes(unit));
  if (missing) throw refuse(`needs a ${missing}, as in yyyy-MM-dd`);
  if (new Set(units).size < units.length) throw refuse("must name each part once (mm is minutes)");
  if (has("h", "hh") !== has("a")) throw refuse("needs either H, or h with a for AM and PM");
  if (has("mm", "ss", "XXX") && !units.includes("hour")) throw refuse("needs an hour");
}

/** Under `dMyyyy`, 1122030 could be in February or in December. */
function checkSeparated(pieces: readonly Piece[], pattern: string): void {
  const outline = pieces.map((piece) => {
    if (!isField(piece)) return piece.replace(/\D/g, " ");
    if (piece.shape.endsWith("\\d?")) return "?";
    return piece.shape.startsWith("\\d") ? "0" : " ";
  });
  if (!/\?\d*\?/.test(outline.join(""))) return;
  throw new Error(
    `to be read, the date format "${pattern}" must show where each number ends, as dd and MM do`,
  );
}

function isoTextOf(reading: Reading, zone: Zone): string | undefined {
  const { year = 0, month = 0, day = 0, hour, half = 0, minute = 0, second = 0, offset } = reading;
  const wall = wallTimeOf([year, month, day, (hour ?? 0) + 12 * half, minute, second]);
  if (wall === undefined) return undefined;
  if (hour === undefined) return isoDay(wall);
  return isoInstant(offset === undefined ? zone.instantOf(wall) : wall - offset);
}

function readingAt(instant: number, zone: Zone): Required<Reading> {
  const offset = zone.offsetAt(instant);
  const wall = new Date(instant + offset);
  return {
    year: wall.getUTCFullYear(),
    month: wall.getUTCMonth() + 1,
    day: wall.getUTCDate(),
    hour: wall.getUTCHours(),
    half: Math.floor(wall.getUTCHours() / 12),
    minute: wall.getUTCMinutes(),
    second: wall.getUTCSeconds(),
    offset,
  };
}

function isField(piece: Piece): piece is Field {
  return typeof piece !== "string";
}
