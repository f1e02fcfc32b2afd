const UNITS = [
  { unit: "day", short: "d", seconds: 86_400 },
  { unit: "hour", short: "h", seconds: 3600 },
  { unit: "minute", short: "min", seconds: 60 },
] as const;

const RELATIVE = new Intl.RelativeTimeFormat("en");
// Dates and clocks are in the reader's own format and zone.
const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** The one in which such a duration is told, unless that is seconds. */
export const unitOf = (seconds: number) => UNITS.find((one) => seconds >= 2 * one.seconds);

export function duration(seconds: number): string {
  const fit = unitOf(seconds);
  if (fit) return `${Math.round(seconds / fit.seconds)} ${fit.short}`;
  return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
}

export function relativeTime(time: string, now: number): string {
  const ahead = (Date.parse(time) - now) / 1000;
  const fit = UNITS.find((one) => Math.abs(ahead) >= one.seconds);
  if (fit) return RELATIVE.format(Math.round(ahead / fit.seconds), fit.unit);
  // Clocks differ a little, and what has just happened must not read as still to come.
  return ahead > 10 ? "in under a minute" : "just now";
}

export const exactTime = (time: string) => EXACT.format(new Date(time));
export const clockTime = (time: string) => CLOCK.format(new Date(time));
