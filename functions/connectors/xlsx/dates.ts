// A date is a count of days, with the time of day as its fraction. It has no zone.
import { DAY_MS } from "../../model/calendar.ts";

const DAY_SECONDS = 86_400;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
const END_OF_9999 = Date.UTC(10_000, 0, 1);
/** Spreadsheets count a 29 February 1900, which never was. */
const FALSE_LEAP_DAY = 60;
const ISO = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)[\d.]*(.*))?$/;

/** Nothing if the calendar has no such day. */
export function dateText(
  serial: number,
  startsIn1904: boolean,
  showsTime: boolean,
): string | undefined {
  const seconds = Math.round(serial * DAY_SECONDS);
  const day = Math.floor(seconds / DAY_SECONDS);
  if (startsIn1904 ? day < 0 : day < 1 || day === FALSE_LEAP_DAY) return undefined;
  const epoch = startsIn1904 ? EPOCH_1904 : EPOCH_1900 + (day < FALSE_LEAP_DAY ? DAY_MS : 0);
  const wall = epoch + seconds * 1000;
  if (wall >= END_OF_9999) return undefined;
  const iso = new Date(wall).toISOString();
  return iso.slice(0, showsTime && seconds % DAY_SECONDS !== 0 ? 19 : 10);
}

/** For a cell that holds its date as ISO text, which a strict workbook does. */
export function isoDateText(text: string): string {
  const [whole, day = "", time = "00:00:00", zone = ""] = ISO.exec(text) ?? [];
  if (!whole) return text;
  return time === "00:00:00" ? day : `${day}T${time}${zone}`;
}

/** The hours of a length of time go past 24. */
export function timeText(serial: number, isElapsed: boolean): string | undefined {
  if (serial < 0) return undefined;
  const total = Math.round(serial * DAY_SECONDS);
  const seconds = isElapsed ? total : total % DAY_SECONDS;
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}
