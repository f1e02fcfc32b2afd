import { LANES } from "../../model/ids.ts";
import type { Refusal, SavedChange } from "../../model/plan.ts";
import type { Key, Table, Write } from "../table.ts";
import { getById, getOne, put, remove, removeAll, scan, scanItems } from "./json.ts";

// A saved plan lies here while it is applied: a head, a record for each change, and the refusals.
// It is stored without the lease, so a large change is cut into parts that are all small.

const HEADS = "plans";
/** Whole characters, of at most 4 bytes each. */
const PARTS = /.{1,20000}/gsu;
const CHANGES_AT_ONCE = 250;

export interface PlanHead {
  /** Of this one use of the plan. */
  readonly id: string;
  readonly by: string;
  readonly storedAt: number;
  /** Of whoever stored it, where one process can see that another has died. */
  readonly process?: string;
  /** Present once all of it is stored. */
  readonly contents?: {
    readonly digest: string;
    readonly topology: string;
    /** How many each space has. */
    readonly changes: Readonly<Record<string, number>>;
  };
  /** The run that took it up. */
  readonly run?: string;
}

interface FirstPart {
  readonly identity: string;
  readonly text: string;
  /** How many parts follow. */
  readonly more: number;
}

export function putPlanHead(table: Table, head: PlanHead): Promise<void> {
  return table.write([put({ partition: HEADS, sort: head.id }, head)]);
}

export function getPlanHead(table: Table, id: string): Promise<PlanHead | undefined> {
  return getOne<PlanHead>(table, { partition: HEADS, sort: id });
}

export function scanPlanHeads(table: Table) {
  return scan<PlanHead>(table, { partition: HEADS });
}

export function savedChangeRecords(plan: string, change: SavedChange): Write[] {
  const { space, identity } = change;
  const [text = "", ...others] = JSON.stringify(change).match(PARTS) ?? [];
  const first: FirstPart = { identity, text, more: others.length };
  return [
    put(changeKey(plan, space, identity), first),
    ...others.map((value, index) => ({ ...partKey(plan, space, identity, index), value })),
  ];
}

/** By identity. */
export async function getSavedChanges(
  table: Table,
  plan: string,
  space: string,
  ids: readonly string[],
): Promise<Map<string, SavedChange>> {
  const firsts = await getById<FirstPart>(table, ids, (id) => changeKey(plan, space, id));
  const changes = await assembled(table, plan, space, firsts.values());
  return new Map(changes.map((change) => [change.identity, change]));
}

/** Each page comes with the writes that remove it. */
export async function* savedChangesIn(table: Table, plan: string, space: string, lane: string) {
  const range = { partition: changesOf(plan, lane), prefix: `${space}#` };
  for await (const items of scanItems(table, range, CHANGES_AT_ONCE)) {
    const firsts = items.map((item): FirstPart => JSON.parse(item.value));
    yield { changes: await assembled(table, plan, space, firsts), removals: items.map(remove) };
  }
}

export function refusalKey(plan: string, space: string, identity: string): Key {
  return { partition: refusalsOf(plan), sort: `${space}#${identity}` };
}

export function getRefusals(table: Table, plan: string, space: string, ids: readonly string[]) {
  return getById<Refusal>(table, ids, (id) => refusalKey(plan, space, id));
}

export function scanRefusals(table: Table, plan: string) {
  return scan<Refusal>(table, { partition: refusalsOf(plan) });
}

export async function removeSavedChanges(table: Table, plan: string): Promise<void> {
  const partitions = [...LANES.map((lane) => changesOf(plan, lane)), partsOf(plan)];
  await Promise.all(partitions.map((partition) => removeAll(table, { partition })));
}

/** The head goes last, since it is how the rest is found. */
export async function removePlan(table: Table, plan: string): Promise<void> {
  await removeSavedChanges(table, plan);
  await removeAll(table, { partition: refusalsOf(plan) });
  await table.write([{ partition: HEADS, sort: plan }]);
}

async function assembled(table: Table, plan: string, space: string, firsts: Iterable<FirstPart>) {
  const changes: SavedChange[] = [];
  for (const { identity, text, more } of firsts) {
    const keys = Array.from({ length: more }, (_, index) => partKey(plan, space, identity, index));
    const others = more > 0 ? await table.get(keys) : [];
    changes.push(JSON.parse(text + others.join("")));
  }
  return changes;
}

function changeKey(plan: string, space: string, identity: string): Key {
  return { partition: changesOf(plan, identity.charAt(0)), sort: `${space}#${identity}` };
}

function partKey(plan: string, space: string, identity: string, index: number): Key {
  return { partition: partsOf(plan), sort: `${space}#${identity}#${index}` };
}

function changesOf(plan: string, lane: string): string {
  return `plan#${plan}#${lane}`;
}

function partsOf(plan: string): string {
  return `plan#${plan}#parts`;
}

function refusalsOf(plan: string): string {
  return `plan#${plan}#refused`;
}
