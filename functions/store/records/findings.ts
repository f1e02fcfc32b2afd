import type { Findings } from "../../model/findings.ts";
import type { Key, Table } from "../table.ts";
import { getOne, put, remove, removeAll, scan } from "./json.ts";

// The latest previews and verifications: a head for each, and an item for each of its rows.
// They are stored without the lease, so every item is small.

const HEADS = "findings";
const ROWS = "finding-rows";
const ERASURE = { partition: "state", sort: "findings-erased" };
const KEPT_OF_EACH_KIND = 10;

export function getFindings(table: Table, id: string): Promise<Findings | undefined> {
  return getOne<Findings>(table, keyOf(id));
}

/** Newest first. */
export async function listFindings(table: Table, kind: Findings["kind"]): Promise<Findings[]> {
  const all = [];
  for await (const page of scan<Findings>(table, { partition: HEADS })) all.push(...page);
  return all.filter((one) => one.kind === kind).sort((a, b) => b.startedAt - a.startedAt);
}

/** Stores a new head, and drops the oldest of its kind. A head goes last, since it leads to the rows. */
export async function addFindings(table: Table, findings: Findings): Promise<void> {
  const known = await listFindings(table, findings.kind);
  for (const { id } of known.slice(KEPT_OF_EACH_KIND - 1)) {
    await removeAll(table, rowsOf(id));
    await table.write([remove(keyOf(id))]);
  }
  await putFindings(table, findings);
}

export function putFindings(table: Table, findings: Findings): Promise<void> {
  return table.write([put(keyOf(findings.id), findings)]);
}

/** Fails if the head is no longer `before`. */
export function replaceFindings(table: Table, before: Findings, after: Findings): Promise<boolean> {
  return table.putIf(put(keyOf(after.id), after), JSON.stringify(before));
}

export function rowsOf(id: string) {
  return { partition: ROWS, prefix: `${id}#` };
}

export async function putRows(table: Table, findings: Findings, rows: readonly string[]) {
  const { partition, prefix } = rowsOf(findings.id);
  const sortOf = (index: number) => prefix + String(index).padStart(6, "0");
  await table.write(rows.map((value, index) => ({ partition, sort: sortOf(index), value })));
  // Someone may have been forgotten while these were gathered.
  if (await isErased(table, findings)) await removeAll(table, rowsOf(findings.id));
}

/** Rows hold values that are cut short or borrowed, in which nobody can be told for sure. So all go. */
export async function eraseRows(table: Table, now: number): Promise<void> {
  await table.write([put(ERASURE, now)]);
  await removeAll(table, { partition: ROWS });
}

export async function isErased(table: Table, { startedAt }: Findings): Promise<boolean> {
  return startedAt <= ((await getOne<number>(table, ERASURE)) ?? 0);
}

function keyOf(id: string): Key {
  return { partition: HEADS, sort: id };
}
