import pMap from "p-map";
import type { Change, Outcome } from "../model/change.ts";
import type { WriteOptions } from "./contract.ts";

const POSTPONED: Outcome = { status: "unknown", message: "Time ran out.", postponed: true };

/** For a system that takes calls for each change. The first always goes, so that a batch gets on. */
export function writeOneByOne(
  changes: readonly Change[],
  write: (change: Change) => Promise<Outcome>,
  { concurrency, isLate }: WriteOptions & { readonly concurrency: number },
): Promise<Outcome[]> {
  const inTurn = (change: Change, index: number) =>
    index > 0 && isLate?.() ? POSTPONED : write(change);
  return pMap(changes, inTurn, { concurrency });
}
