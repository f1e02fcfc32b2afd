import { boundaryOf, DAY_MS, parseIsoDate, zoneNamed } from "../../model/calendar.ts";
import { dateFormat } from "./date-formats.ts";
import { isoDay, isoInstant } from "./date-text.ts";
import { INT, type Methods, TEXT, TEXT_TO_TEXT } from "./method.ts";

// Between these functions a date is ISO text: a day, or an instant in UTC. Such text sorts by time,
// and is what a scope's period takes. No date is empty text, and passes through all of them.

const ZONE = { ...TEXT, check: zoneNamed };
const READABLE = { ...TEXT, check: (format: string) => dateFormat(format).reader() };
const WRITABLE = { ...TEXT, check: dateFormat };

export const dateMethods: Methods = {
  parseDate: { ...TEXT_TO_TEXT, takes: [READABLE], optional: ZONE, run: parseDate },
  formatDate: { ...TEXT_TO_TEXT, takes: [WRITABLE], optional: ZONE, run: formatDate },
  addDays: { ...TEXT_TO_TEXT, takes: [INT], optional: ZONE, run: addDays },
};

function parseDate(text: string, format: string, zone?: string): string {
  if (text.trim() === "") return "";
  const date = dateFormat(format).reader()(text.trim(), zoneNamed(zone));
  if (date === undefined) throw new Error(`"${text}" is not a date in the format "${format}"`);
  return date;
}

function formatDate(date: string, format: string, zone?: string): string {
  return date && dateFormat(format).write(boundaryOf(date, zone, "start"), zoneNamed(zone));
}

/** An instant keeps its time of day in the zone. */
function addDays(date: string, days: bigint, zone?: string): string {
  if (date === "") return "";
  const { wall, offset } = parseIsoDate(date);
  const { offsetAt, instantOf } = zoneNamed(zone);
  const shift = Number(days) * DAY_MS;
  if (offset === undefined) return isoDay(wall + shift);
  const instant = wall - offset;
  return isoInstant(shift === 0 ? instant : instantOf(instant + offsetAt(instant) + shift));
}
