import { parseOffset } from "../../model/calendar.ts";

export type Unit = "year" | "month" | "day" | "hour" | "minute" | "second" | "half" | "offset";

/** What a run of letters in a date pattern stands for. */
export interface Field {
  readonly unit: Unit;
  /** A regular expression with no groups. */
  readonly shape: string;
  read(text: string): number | undefined;
  write(value: number): string;
}

const MONTHS =
  "January February March April May June July August September October November December";
const FULL_MONTHS = MONTHS.split(" ");
const SHORT_MONTHS = FULL_MONTHS.map((month) => month.slice(0, 3));

/** By their letters in Unicode's date patterns. */
export const FIELDS: ReadonlyMap<string, Field> = new Map([
  ["yyyy", digits("year", 4)],
  ["MMMM", words("month", FULL_MONTHS, 1)],
  ["MMM", words("month", SHORT_MONTHS, 1)],
  ["MM", digits("month", 2)],
  ["M", digits("month", 1)],
  ["dd", digits("day", 2)],
  ["d", digits("day", 1)],
  ["HH", digits("hour", 2)],
  ["H", digits("hour", 1)],
  ["hh", onDial(digits("hour", 2))],
  ["h", onDial(digits("hour", 1))],
  ["a", words("half", ["AM", "PM"], 0)],
  ["mm", digits("minute", 2)],
  ["ss", digits("second", 2)],
  ["XXX", { unit: "offset", shape: "Z|[+-]\\d\\d(?::?\\d\\d)?", read: parseOffset, write: offset }],
]);

function digits(unit: Unit, width: number): Field {
  const shape = width === 1 ? "\\d\\d?" : `\\d{${width}}`;
  return { unit, shape, read: Number, write: (value) => String(value).padStart(width, "0") };
}

function words(unit: Unit, names: readonly string[], first: number): Field {
  const lowered = names.map((name) => name.toLowerCase());
  return {
    unit,
    shape: names.join("|"),
    read: (text) => first + lowered.indexOf(text.toLowerCase()),
    write: (value) => names[value - first] ?? "",
  };
}

/** The hours of a clock that goes 12, 1, … 11. */
function onDial(hours: Field): Field {
  return {
    ...hours,
    read: (text) => (Number(text) >= 1 && Number(text) <= 12 ? Number(text) % 12 : undefined),
    write: (hour) => hours.write(hour % 12 || 12),
  };
}

function offset(milliseconds: number): string {
  const size = new Date(Math.abs(milliseconds)).toISOString().slice(11, 16);
  return milliseconds === 0 ? "Z" : (milliseconds < 0 ? "-" : "+") + size;
}
