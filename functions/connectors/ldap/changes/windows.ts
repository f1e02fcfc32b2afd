import type { Filter } from "../../../model/filter.ts";
import { RESULT, type Search } from "../protocol.ts";
import { type Facts, factsOf, pagesOf, requireComplete } from "../search.ts";
import type { Session } from "./mechanism.ts";
import type { Scan } from "./overlap.ts";
import type { Sighting } from "./sightings.ts";

/** A search for the entries whose time lies in a range. */
export interface TimeSearch<Found extends Sighting> {
  readonly base: string;
  readonly attributes: readonly string[];
  readonly binary?: readonly string[];
  /** A second, if unset. */
  readonly tickMs?: number;
  /** Both ticks are included. Without `to` there is no end. */
  filter(from: number, to?: number): Filter;
  sighting(facts: Facts): Found;
}

const TOO_MANY = new Set<number>([RESULT.sizeLimitExceeded, RESULT.adminLimitExceeded]);

/**
 * Reads oldest first, in windows that each hold no more than `indexLimit` entries: beyond that some
 * servers give up their index, or the search. One tick cannot be split, so it is paged.
 */
export function inWindows<Found extends Sighting>(
  { connection, settings }: Session,
  { base, attributes, binary, tickMs = 1000, filter, sighting }: TimeSearch<Found>,
): Scan<Found> {
  const decode = (entries: Buffer[]) => entries.map((bytes) => sighting(factsOf(bytes, binary)));

  async function readPaged(search: Search): Promise<Found[]> {
    const pages = [];
    for await (const answer of pagesOf(connection, search, settings.pageSize)) {
      requireComplete(answer, connection, base);
      pages.push(decode(answer.entries));
    }
    return pages.flat();
  }

  return async function* read(from: number, to?: number): AsyncGenerator<Found[]> {
    if (to !== undefined && to < from) return;
    const search: Search = {
      type: "search",
      dn: base,
      scope: "sub",
      filter: filter(from, to),
      attributes,
    };
    if (from === to) return yield readPaged(search);
    const answer = await connection.send({ ...search, sizeLimit: settings.indexLimit });
    if (!TOO_MANY.has(answer.code)) {
      requireComplete(answer, connection, base);
      return yield decode(answer.entries);
    }
    const [last] = decode(answer.entries.slice(-1));
    const pivot = pivotOf(last?.tick, from, to, tickMs);
    if (pivot === undefined) return yield readPaged(search);
    yield* read(from, pivot - 1);
    yield* read(pivot, pivot);
    yield* read(pivot + 1, to);
  };
}

/** The tick of the last entry that came before the limit, or else the middle of the window. */
function pivotOf(last: number | undefined, from: number, to: number | undefined, tickMs: number) {
  if (last !== undefined && last >= from && last <= (to ?? last)) return last;
  const end = to ?? Date.now() / tickMs;
  return from <= end ? Math.floor((from + end) / 2) : undefined;
}
