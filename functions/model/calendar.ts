import { ObjectError } from "./errors.ts";
import { remembered } from "./remembered.ts";

// An instant is in milliseconds since 1970. A wall time is what a clock shows, counted in the same
// way as if that clock stood in UTC. So nothing here depends on the host's zone.

export const DAY_MS = 86_400_000;

/** A wall time. With an `offset` from UTC it is an instant; without, it is the start of a day. */
export interface IsoDate {
  readonly wall: number;
  readonly offset?: number;
}

export interface Zone {
  offsetAt(instant: number): number;
  /** Of a time that occurs twice, the first. One that is skipped moves on by the skip. */
  instantOf(wall: number): number;
}

const DAY = /(\d{4})-(\d\d)-(\d\d)/.source;
const TIME = /(\d\d):(\d\d)(?::(\d\d)(\.\d+)?)?/.source;
const ISO = new RegExp(`^${DAY}(?:[T ]${TIME}([Z+-].*))?$`);
const OFFSET = /^(?:Z|([+-])([01]\d|2[0-3])(?::?([0-5]\d)(?::([0-5]\d))?)?)$/;
const UTC: Zone = { offsetAt: () => 0, instantOf: (wall) => wall };
/** More than there are names of zones. */
const MOST_ZONES = 1000;

/** Where a period starts, or the first moment after its end. Throws `ObjectError`. */
export function boundaryOf(text: string, zone: string | undefined, edge: "start" | "end"): number {
  const { wall, offset } = parseIsoDate(text);
  const { instantOf } = zoneNamed(zone);
  if (offset !== undefined) return wall - offset;
  return instantOf(edge === "end" ? wall + DAY_MS : wall);
}

/** Throws `ObjectError`. */
export function parseIsoDate(text: string): IsoDate {
  const [, year, month, day, hour = 0, minute = 0, second = 0, fraction = 0, offset] =
    ISO.exec(text) ?? [];
  const wall = wallTimeOf([year, month, day, hour, minute, second].map(Number));
  if (wall !== undefined && offset === undefined) return { wall };
  const offsetMs = parseOffset(offset ?? "");
  if (wall === undefined || offsetMs === undefined) {
    throw new ObjectError(
      `"${text}" is neither a day such as 2030-01-31 nor an instant such as 2030-01-31T09:00:00+01:00`,
    );
  }
  return { wall: wall + Math.floor(Number(fraction) * 1000), offset: offsetMs };
}

/** From year, month, day, hour, minute and second. Nothing if the calendar has no such moment. */
export function wallTimeOf(fields: readonly number[]): number | undefined {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = fields;
  const date = new Date(0);
  const midnight = date.setUTCFullYear(year, month - 1, day);
  const dayExists = year > 0 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  if (!dayExists || hour > 23 || minute > 59 || second > 59) return undefined;
  return midnight + millisecondsIn(hour, minute, second);
}

/** Reads `Z`, `+01`, `+0100` or `+01:00`. */
export function parseOffset(text: string): number | undefined {
  const [whole, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const size = millisecondsIn(Number(hours), Number(minutes), Number(seconds));
  return sign === "-" ? -size : size;
}

/** An IANA zone, or UTC if there is no name. Throws `ObjectError`. */
export function zoneNamed(name: string | undefined): Zone {
  return name ? knownZone(name) : UTC;
}

const knownZone = remembered((name): Zone => {
  const format = offsetFormat(name);
  function offsetAt(instant: number): number {
    const offset = parseOffset(format.format(instant).split("GMT")[1] || "Z");
    if (offset === undefined) throw new ObjectError(`Node gives no offset for the zone ${name}`);
    return offset;
  }
  // Asking Intl is slow, and many people share a day.
  const offsetOnDay = remembered((day) => offsetAt(Number(day) * DAY_MS));
  function instantOf(wall: number): number {
    const day = Math.floor(wall / DAY_MS);
    const before = offsetOnDay(String(day - 1));
    const after = offsetOnDay(String(day + 2));
    if (before === after || offsetAt(wall - before) === before) return wall - before;
    return wall - (offsetAt(wall - after) === after ? after : before);
  }
  return { offsetAt, instantOf };
}, MOST_ZONES);

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  const fault = `"${timeZone}" is not a time zone; use an IANA name such as Europe/Berlin`;
  // Only newer versions of Node take an offset for a zone, and both homes must agree.
  if (!/^[a-z]/i.test(timeZone)) throw new ObjectError(fault);
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch (cause) {
    throw new ObjectError(fault, { cause });
  }
}

function millisecondsIn(hours: number, minutes: number, seconds: number): number {
  return ((hours * 60 + minutes) * 60 + seconds) * 1000;
}
