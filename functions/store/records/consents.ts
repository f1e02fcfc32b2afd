import type { Consents } from "../../model/approval.ts";
import type { Key, Table } from "../table.ts";
import { itemKey } from "./inbox.ts";
import { getById, getRare } from "./json.ts";

/** On the way in a subject is an anchor, and on the way out an identity's id. */
export type Way = "inbound" | "outbound";

export function consentsKey(space: string, way: Way, subject: string): Key {
  return { partition: `consents#${space}#${way}`, sort: subject };
}

/** The note of an item is a hint: after a crash it may name one that is gone, and is then dropped. */
export async function getConsents(
  table: Table,
  space: string,
  way: Way,
  subjects: Iterable<string>,
) {
  const consents = await getRare<Consents>(table, consentsKey(space, way, "").partition, subjects);
  const noted = [...consents.values()].flatMap(({ item }) => item ?? []);
  const items = await getById(table, noted, itemKey);
  for (const [subject, { answers, item }] of consents) {
    if (item && !items.has(item)) consents.set(subject, { answers });
  }
  return consents;
}
