import type { Value } from "../model/values.ts";
import { millisecondOf } from "./ldap/changes/generalized-time.ts";

/** The attributes that say when an entry last changed, finest first. */
export const CLOCKS = ["entryCSN", "modifyTimestamp", "whenChanged", "createTimestamp"];

/** In milliseconds, by the first of the clocks that holds a time. */
export function changedAt(clocks: readonly (Value | undefined)[]): number | undefined {
  return clocks.map(millisecondOf).find((time) => time !== undefined);
}
