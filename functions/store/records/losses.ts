import type { Key, Table } from "../table.ts";
import { getRare } from "./json.ts";

// For an identity, how many writes to its account in a row got no answer and had no effect.

export function lossKey(space: string, identity: string): Key {
  return { partition: `losses#${space}`, sort: identity };
}

export function getLosses(table: Table, space: string, identities: Iterable<string>) {
  return getRare<number>(table, lossKey(space, "").partition, identities);
}
