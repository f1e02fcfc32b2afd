import { digestOf } from "../../model/ids.ts";
import type { Item, Key, Table } from "../table.ts";
import { scanItems } from "./json.ts";

// One item for each holder of each term, so shards add and remove holders without a race.
// Entries are hints: whoever reads one checks it against the record that it names.

/** A record that has a term. Its group is a space for an object, and a type for an identity. */
export interface Holder {
  readonly group: string;
  readonly id: string;
}

const FIT_FOR_A_KEY = /^[^\p{Cc}\p{Cs}]{0,200}$/u;
const USUAL_HOLDERS = 100;

export function termKey(term: string, { group, id }: Holder): Key {
  return { partition: partitionOf(term), sort: `${group}#${id}` };
}

/** For each term, the ids of up to `limit` holders in one group. */
export async function idsByTerm(
  table: Table,
  terms: readonly string[],
  group: string,
  limit: number,
): Promise<string[][]> {
  const prefix = `${group}#`;
  const found = await table.query(
    terms.map((term) => ({ partition: partitionOf(term), prefix, limit })),
  );
  return found.map((items) => items.map((item) => item.sort.slice(prefix.length)));
}

/** The ids of all holders of a term in one group, a page at a time. */
export async function* scanIdsByTerm(table: Table, term: string, group: string) {
  const prefix = `${group}#`;
  for await (const items of scanItems(table, { partition: partitionOf(term), prefix })) {
    yield items.map((item) => item.sort.slice(prefix.length));
  }
}

/** For each term, all of its holders. */
export async function holdersByTerm(table: Table, terms: readonly string[]): Promise<Holder[][]> {
  const found = await table.query(
    terms.map((term) => ({ partition: partitionOf(term), limit: USUAL_HOLDERS })),
  );
  for (const items of found) {
    const last = items[USUAL_HOLDERS - 1];
    if (!last) continue;
    for await (const more of scanItems(table, { partition: last.partition, after: last.sort })) {
      items.push(...more);
    }
  }
  return found.map((items) => items.map(holderIn));
}

/** What an item of the index says. Of a term that is unfit for a key, it has only a digest. */
export function entryIn(item: Item): { readonly term: string; readonly holder: Holder } {
  return { term: item.partition.slice(item.partition.indexOf("#") + 1), holder: holderIn(item) };
}

function partitionOf(term: string): string {
  return FIT_FOR_A_KEY.test(term) ? `term#${term}` : `term#${digestOf(term, 32)}`;
}

function holderIn({ sort }: Item): Holder {
  const end = sort.indexOf("#");
  return { group: sort.slice(0, end), id: sort.slice(end + 1) };
}
