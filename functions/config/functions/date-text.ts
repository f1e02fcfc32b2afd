import type { Zone } from "../../model/calendar.ts";

/** Gives ISO text, or nothing if the text is not a date in this format. */
export type DateReader = (text: string, zone: Zone) => string | undefined;

export interface DateFormat {
  /** Throws if the format says too little to be read. */
  reader(): DateReader;
  write(instant: number, zone: Zone): string;
}

export function isoDay(wall: number): string {
  return isoInstant(wall).slice(0, "2030-01-31".length);
}

/** To the second, so that all instants have one length and compare as text. */
export function isoInstant(instant: number): string {
  const date = new Date(instant);
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new RangeError("the date is not in the years 1 to 9999");
  return date.toISOString().replace(/\.\d+Z$/, "Z");
}
