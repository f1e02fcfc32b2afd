import type { Checkpost, Gates, Proposal } from "../../model/hazard.ts";
import type { Key, Table } from "../table.ts";
import { getOne, getRare, scan } from "./json.ts";

export function proposalKey(space: string, post: Checkpost, subject: string): Key {
  return { partition: partitionOf(space, post), sort: subject };
}

export function getProposals(
  table: Table,
  space: string,
  post: Checkpost,
  subjects: Iterable<string>,
) {
  return getRare<Proposal>(table, partitionOf(space, post), subjects);
}

export function scanProposals(table: Table, space: string, post: Checkpost) {
  return scan<Proposal>(table, { partition: partitionOf(space, post) });
}

export function gatesKey(space: string): Key {
  return { partition: "gates", sort: space };
}

export async function getGates(table: Table, space: string): Promise<Gates> {
  return (await getOne<Gates>(table, gatesKey(space))) ?? {};
}

function partitionOf(space: string, post: Checkpost): string {
  return `proposals#${space}#${post}`;
}
