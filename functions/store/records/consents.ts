import type { Consents } from "../../model/approval.ts";
import type { Key, Table } from "../table.ts";
import { getRare } from "./json.ts";

/** On the way in a subject is an anchor, and on the way out an identity's id. */
export type Way = "inbound" | "outbound";

export function consentsKey(space: string, way: Way, subject: string): Key {
  return { partition: `consents#${space}#${way}`, sort: subject };
}

export function getConsents(table: Table, space: string, way: Way, subjects: Iterable<string>) {
  return getRare<Consents>(table, consentsKey(space, way, "").partition, subjects);
}
