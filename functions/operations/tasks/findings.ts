import type { Ending, Findings } from "../../model/findings.ts";
import {
  addFindings,
  getFindings,
  isErased,
  listFindings,
  putFindings,
  putRows,
  rowsOf,
} from "../../store/records/findings.ts";
import { scan } from "../../store/records/json.ts";
import type { Item, Table } from "../../store/table.ts";
import { newRunId } from "../../workflow/run/run-id.ts";
import { collect, stretchesOf } from "../paging.ts";
import { Conflict, NotFound } from "../refusals.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { TaskState } from "../shapes/reports.ts";
import { counting } from "../texts.ts";

const MOST_ROWS = 5000;
/** All of them fit in one answer of a Lambda. */
const MOST_BYTES = 2_000_000;
const ROW_BYTES = 90_000;
/** Covers a Lambda's start, and a batch that keeps a process busy. */
const SILENCE_MS = 2 * 60_000;
const ID = /^[0-9a-f-]{20}$/;

/** Counts every row, and keeps as many as fit. */
export class Rows {
  readonly kept: string[] = [];
  found = 0;
  #bytes = 0;

  add(make: () => { readonly attributes: readonly unknown[] }): void {
    this.found++;
    if (this.kept.length >= MOST_ROWS || this.#bytes >= MOST_BYTES) return;
    const row = JSON.stringify(make());
    const bytes = Buffer.byteLength(row);
    if (bytes > ROW_BYTES) return;
    this.kept.push(row);
    this.#bytes += bytes;
  }
}

export async function openFindings(table: Table, head: Omit<Findings, "id">): Promise<Findings> {
  const findings = { id: newRunId(head.startedAt), ...head };
  await addFindings(table, findings);
  return findings;
}

export async function closeFindings(
  table: Table,
  findings: Findings,
  rows: Rows,
  ending: Omit<Ending, "found" | "kept">,
) {
  await putRows(table, findings, rows.kept);
  await putFindings(table, {
    ...findings,
    ending: { ...ending, found: rows.found, kept: rows.kept.length },
  });
}

/** Stores a task and has it started. Each reads every connected system, so one of a kind is enough. */
export async function askFor(
  table: Table,
  wish: Pick<Findings, "kind" | "request" | "by">,
  start: (id: string) => Promise<void>,
): Promise<Findings> {
  if ((await listFindings(table, wish.kind)).some((other) => stateOf(other) === "running")) {
    throw new Conflict(`Another ${wish.kind} is under way. Try again when it has ended.`);
  }
  const findings = await openFindings(table, { ...wish, startedAt: Date.now() });
  try {
    await start(findings.id);
  } catch (error) {
    await closeFindings(table, findings, new Rows(), { error: "It could not be started." });
    throw error;
  }
  return findings;
}

export async function findingsWithId(table: Table, kind: Findings["kind"], id: string) {
  const findings = ID.test(id) ? await getFindings(table, id) : undefined;
  if (findings?.kind === kind) return findings;
  throw new NotFound(`There is no such ${kind}. Only the latest are kept.`);
}

export async function taskStateOf(table: Table, findings: Findings): Promise<TaskState> {
  const { id, by, startedAt, ending } = findings;
  const { found = 0, kept = 0, error } = ending ?? {};
  const state = {
    id,
    state: stateOf(findings),
    startedAt: new Date(startedAt).toISOString(),
    by,
    error,
    found,
  };
  if (found > 0 && (await isErased(table, findings))) {
    return { ...state, kept: 0, cut: "Its rows were erased, since someone has been forgotten." };
  }
  const cut = `Only ${kept.toLocaleString("en")} of its ${counting(found, "row")} are stored. The command shows them all.`;
  return { ...state, kept, cut: kept < found ? cut : undefined };
}

export function pageOfRows<Row>(
  table: Table,
  { id }: Findings,
  { after, limit }: Paging,
): Promise<Page<Row>> {
  const parse = async (items: readonly Item[]) =>
    items.map((item): [Item, Row] => [item, JSON.parse(item.value)]);
  return collect(stretchesOf(table, [rowsOf(id)], after, parse), limit);
}

export async function allRows<Row>(table: Table, { id }: Findings): Promise<Row[]> {
  const rows = [];
  for await (const page of scan<Row>(table, rowsOf(id))) rows.push(...page);
  return rows;
}

function stateOf({ ending, startedAt, aliveAt = startedAt }: Findings): TaskState["state"] {
  if (ending) return ending.error === undefined ? "done" : "failed";
  return Date.now() - aliveAt < SILENCE_MS ? "running" : "interrupted";
}
