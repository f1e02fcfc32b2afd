import { digestOf, LANES } from "../../model/ids.ts";
import type { Decision, InboxItem } from "../../model/inbox.ts";
import type { Side } from "../../model/records.ts";
import type { Key, Table, Write } from "../table.ts";
import { getById, getOne, getRare, isEmpty, put, scan } from "./json.ts";
import { DIRECTIVES } from "./manual-joins.ts";

const MOST_VOTES = 1000;

/** These ids start with a letter of their own, and so are found among any number of others. */
const INITIALS = { held: "h", approval: "p" } as const;

/** The same cause always gives the same id, so an item is replaced and never repeated. */
export function itemId(...cause: readonly string[]): string {
  return digestOf(cause.join("#"), 12);
}

export function markedItemId(kind: keyof typeof INITIALS, ...cause: readonly string[]): string {
  return INITIALS[kind] + itemId(...cause).slice(1);
}

export function isItemId(text: string): boolean {
  return /^[0-9a-z]{12}$/.test(text);
}

export function itemKey(id: string): Key {
  return { partition: "inbox", sort: id };
}

export function putItem(item: InboxItem): Write {
  return put(itemKey(item.id), item);
}

export function getItem(table: Table, id: string) {
  return getOne<InboxItem>(table, itemKey(id));
}

/** The items of these subjects, by subject. */
export function getItems(table: Table, subjects: Iterable<string>, idOf: (id: string) => string) {
  return getRare<InboxItem>(table, "inbox", subjects, idOf);
}

export function scanInbox(table: Table) {
  return scan<InboxItem>(table, { partition: "inbox" });
}

/** Holds, then approvals, then the rest. Ambiguous joins and errors come together or not at all. */
export function rangesOf(kinds: readonly InboxItem["kind"][]) {
  const prefixes = [
    ...(kinds.includes("held") ? [INITIALS.held] : []),
    ...(kinds.includes("approval") ? [INITIALS.approval] : []),
    ...(kinds.includes("ambiguous") || kinds.includes("error") ? LANES : []),
  ];
  return prefixes.map((prefix) => ({ partition: "inbox", prefix }));
}

export async function* scanKinds(table: Table, kinds: readonly InboxItem["kind"][]) {
  for (const range of rangesOf(kinds)) yield* scan<InboxItem>(table, range);
}

/** An item has one answer, the last that was given, but an approval has one from each approver. */
export function decisionKey({ item, by }: Pick<Decision, "item" | "by">): Key {
  return {
    partition: "decisions",
    sort: item.kind === "approval" ? `${item.id}#${digestOf(by)}` : item.id,
  };
}

/** The answers to these items that no run has acted on, by item. */
export async function getDecisions(table: Table, items: readonly InboxItem[]) {
  if (items.length === 0 || !(await hasDecisions(table))) return new Map<string, Decision[]>();
  const keyOf = (sort: string) => ({ partition: "decisions", sort });
  const idsOf = (isApproval: boolean) =>
    items.filter(({ kind }) => (kind === "approval") === isApproval).map(({ id }) => id);
  const single = await getById<Decision>(table, idsOf(false), keyOf);
  const answers = new Map([...single].map(([id, decision]) => [id, [decision]]));
  const voted = idsOf(true);
  const votes = await table.query(
    voted.map((id) => ({ partition: "decisions", prefix: `${id}#`, limit: MOST_VOTES })),
  );
  voted.forEach((id, index) => {
    const found = votes[index]?.map(({ value }): Decision => JSON.parse(value));
    if (found?.length) answers.set(id, found);
  });
  return answers;
}

export async function hasDecisions(table: Table): Promise<boolean> {
  return !(await isEmpty(table, DIRECTIVES)) || !(await isEmpty(table, "decisions"));
}

export function scanDecisions(table: Table) {
  return scan<Decision>(table, { partition: "decisions" });
}

/** Where we keep the join terms that, by a person's decision, do not identify this record. */
export function disownedKey(space: string, side: Side, id: string): Key {
  return { partition: `disowned#${space}#${side}`, sort: id };
}

export function getDisowned(table: Table, space: string, side: Side, ids: Iterable<string>) {
  return getRare<readonly string[]>(table, disownedKey(space, side, "").partition, ids);
}
