import { LANES } from "../../model/ids.ts";
import type { Refusal, StoredChange } from "../../model/plan.ts";
import type { Key, Table, Write } from "../table.ts";
import { getById, getOne, put, remove, removeAll, scan, scanItems } from "./json.ts";

// A saved plan lies here while it is applied: a head, a record for each change, a list of
// the changes of each identity, and the refusals.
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
  readonly id: string;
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

export async function putSavedChanges(
  table: Table,
  plan: string,
  changes: readonly StoredChange[],
) {
  const entries = changes.flatMap(({ id, space, identity, formerly = [] }) =>
    [identity, ...formerly].map((one) => ({ id, owner: ownerOf(space, one) })),
  );
  const lists = await getById<string[]>(
    table,
    entries.map(({ owner }) => owner),
    (owner) => listKey(plan, owner),
  );
  for (const { id, owner } of entries) lists.set(owner, [...(lists.get(owner) ?? []), id]);
  await table.write([
    ...changes.flatMap((change) => recordsOf(plan, change)),
    ...[...lists].map(([owner, ids]) => put(listKey(plan, owner), ids)),
  ]);
}

/** By identity, the changes of all accounts that are written for it. */
export async function getSavedChanges(
  table: Table,
  plan: string,
  space: string,
  identities: readonly string[],
): Promise<Map<string, StoredChange[]>> {
  const lists = await getById<string[]>(table, identities, (one) =>
    listKey(plan, ownerOf(space, one)),
  );
  const firsts = await getById<FirstPart>(table, [...lists.values()].flat(), (id) =>
    changeKey(plan, space, id),
  );
  const changes = await assembled(table, plan, firsts.values());
  const byId = new Map(changes.map((change) => [change.id, change]));
  return new Map([...lists].map(([one, ids]) => [one, ids.flatMap((id) => byId.get(id) ?? [])]));
}

/** Each page comes with the writes that remove it. */
export async function* savedChangesIn(table: Table, plan: string, space: string, lane: string) {
  const range = { partition: changesOf(plan, lane), prefix: `${space}#` };
  for await (const items of scanItems(table, range, CHANGES_AT_ONCE)) {
    const firsts = items.map((item): FirstPart => JSON.parse(item.value));
    yield { changes: await assembled(table, plan, firsts), removals: items.map(remove) };
  }
}

/** `subject` is the id of the planned change, or names what is not in the plan. */
export function refusalKey(plan: string, space: string, subject: string): Key {
  return { partition: refusalsOf(plan), sort: `${space}#${subject}` };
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

function recordsOf(plan: string, change: StoredChange): Write[] {
  const { space, id } = change;
  const [text = "", ...others] = JSON.stringify(change).match(PARTS) ?? [];
  const first: FirstPart = { id, text, more: others.length };
  return [
    put(changeKey(plan, space, id), first),
    ...others.map((value, index) => ({ ...partKey(plan, id, index), value })),
  ];
}

async function assembled(table: Table, plan: string, firsts: Iterable<FirstPart>) {
  const changes: StoredChange[] = [];
  for (const { id, text, more } of firsts) {
    const keys = Array.from({ length: more }, (_, index) => partKey(plan, id, index));
    const others = more > 0 ? await table.get(keys) : [];
    changes.push(JSON.parse(text + others.join("")));
  }
  return changes;
}

function changeKey(plan: string, space: string, id: string): Key {
  return { partition: changesOf(plan, id.charAt(0)), sort: `${space}#${id}` };
}

function ownerOf(space: string, identity: string): string {
  return `${identity}#${space}`;
}

function listKey(plan: string, owner: string): Key {
  return { partition: changesOf(plan, owner.charAt(0)), sort: `#${owner}` };
}

function partKey(plan: string, id: string, index: number): Key {
  return { partition: partsOf(plan), sort: `${id}#${index}` };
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
