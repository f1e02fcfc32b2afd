import type { Reversal } from "../../model/reversal.ts";
import type { Table, Write } from "../table.ts";
import { getRare, put, remove, scanItems } from "./json.ts";

/** All of one identity's reversals in a space, oldest first. With none left, this removes the record. */
export function putReversals(space: string, identity: string, all: readonly Reversal[]): Write {
  const key = { partition: partitionOf(space), sort: identity };
  return all.length > 0 ? put(key, all) : remove(key);
}

export function getReversals(table: Table, space: string, identities: Iterable<string>) {
  return getRare<readonly Reversal[]>(table, partitionOf(space), identities);
}

export async function* scanReversals(table: Table, space: string) {
  for await (const items of scanItems(table, { partition: partitionOf(space) })) {
    yield new Map<string, readonly Reversal[]>(
      items.map(({ sort, value }) => [sort, JSON.parse(value)]),
    );
  }
}

function partitionOf(space: string): string {
  return `reversals#${space}`;
}
