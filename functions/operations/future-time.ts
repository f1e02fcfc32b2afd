import { boundaryOf } from "../model/calendar.ts";
import { messageOf, RejoinError } from "../model/errors.ts";

/** At 10:00 UTC it is the same day from Honolulu to Auckland. */
const WHEN_A_DAY_IS_EVERYWHERE_MS = 10 * 60 * 60_000;

/** The time that a plan for a day, or for an instant, judges dates by. */
export function futureTime(text: string, now: number): number {
  const [start, end] = boundariesOf(text);
  if (end <= now) throw new RejoinError(`${text} is over. A plan can only look ahead.`);
  return Math.max(now, start === end ? start : start + WHEN_A_DAY_IS_EVERYWHERE_MS);
}

function boundariesOf(text: string) {
  try {
    return [boundaryOf(text, undefined, "start"), boundaryOf(text, undefined, "end")] as const;
  } catch (cause) {
    throw new RejoinError(`Cannot plan for that time: ${messageOf(cause)}`, { cause });
  }
}
