import { RejoinError } from "../model/errors.ts";
import { type Item, isLongerThan, LIMITS, type Query, type Table } from "../store/table.ts";
import type { Page } from "./shapes/page.ts";

/** A look that has taken this long gives what it has found, so none passes over everything. */
const LOOK_MS = 80;
const FIRST_STRETCH = 64;
const LONGEST_STRETCH = 500;
const CURSOR = /^(\d{1,2}):(\P{Cc}*)$/u;

/** The cursor before everything. */
export const START = "0:";

export type Range = Omit<Query, "limit">;

/** What one step of a look has found, each with the cursor that goes on after it. */
export interface Stretch<Found> {
  readonly found: readonly (readonly [cursor: string, found: Found])[];
  readonly reached: string;
  readonly searched?: number;
}

export async function collect<Found>(
  stretches: AsyncIterable<Stretch<Found>>,
  limit: number,
): Promise<Page<Found>> {
  const end = performance.now() + LOOK_MS;
  let all: Stretch<Found>["found"] = [];
  const items = () => all.slice(0, limit).map(([, found]) => found);
  for await (const { found, reached, searched } of stretches) {
    all = all.concat(found);
    if (all.length > limit) return { items: items(), next: all[limit - 1]?.[0], searched };
    if (performance.now() > end) return { items: items(), next: reached, searched };
  }
  return { items: items() };
}

/** The items of some ranges, one after the other, from a cursor on. `pick` gives those that are wanted. */
export async function* stretchesOf<Found>(
  table: Table,
  ranges: readonly Range[],
  cursor: string | undefined,
  pick: (items: readonly Item[]) => Promise<(readonly [Item, Found])[]>,
): AsyncGenerator<Stretch<Found>> {
  let limit = FIRST_STRETCH;
  let { index, after } = placeOf(cursor);
  for (let range = ranges[index]; range; range = ranges[index]) {
    const [items = []] = await table.query([{ ...range, after, limit }]);
    const found = (await pick(items)).map(([{ sort }, one]) => [`${index}:${sort}`, one] as const);
    after = items[limit - 1]?.sort;
    if (after === undefined) index++;
    else limit = Math.min(2 * limit, LONGEST_STRETCH);
    yield { found, reached: `${index}:${after ?? ""}`, searched: index / ranges.length };
  }
}

export function placeOf(cursor = START): { index: number; after: string | undefined } {
  const [, index, sort = ""] = CURSOR.exec(cursor) ?? [];
  if (index === undefined || isLongerThan(sort, LIMITS.sort)) throw badCursor();
  return { index: Number(index), after: sort || undefined };
}

export function badCursor(): RejoinError {
  return new RejoinError("`after` takes the `next` of an earlier page of the same list.");
}
