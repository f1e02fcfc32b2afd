import type { Item, Key, Table, Write } from "../table.ts";
import { getOne, put, removeAll, scan } from "./json.ts";

/** How far the reading of one connector has come. */
export interface ReadState {
  /** The read digest under which the last full read was completed. */
  readonly digest?: string;
  /** Where a change search goes on from. */
  readonly checkpoint?: string;
  /** The last checkpoint, from when it is given up until a full read is complete. */
  readonly formerCheckpoint?: string;
  /** Of the last full read, where there is no change search. */
  readonly fingerprint?: string;
  /** Polls whose messages are on the queue, oldest first, and how many of each are staged. */
  readonly queued?: readonly { attempt: string; at: number; count: number; staged: number }[];
  /** When a scheduled poll found that a full read is needed. */
  readonly noticedAt?: number;
  /** Why the checkpoint is not to be trusted, until a run has read everything. */
  readonly distrust?: string;
  /** The run that last did so, for its report. */
  readonly fullRead?: { readonly epoch: number; readonly distrust: string };
  /** When every object was last listed, by a sweep or a full read. */
  readonly sweptAt?: number;
  /** The fingerprint of the last sweep's listing, while the connector space is known to match it. */
  readonly listing?: string;
  /** A sweep is needed, and waits until all that is queued has been staged. */
  readonly owesSweep?: boolean;
  /** A delete may be hidden from the change search, so a roll call is due when a sweep would be. */
  readonly owesRollCall?: boolean;
  /** The last run that polled. Writing it defeats any scheduled poll that began earlier. */
  readonly epoch?: number;
  /** The types of which the last full read showed no object at all. */
  readonly empty?: readonly string[];
}

/** Objects that a read showed and that cannot be used. */
export interface Rejects {
  readonly count: number;
  readonly sample: readonly string[];
}

const PARTITION = "reads";
const SAMPLE_SIZE = 10;
const SAMPLE_LENGTH = 1000;

export const NO_REJECTS: Rejects = { count: 0, sample: [] };

function readStateKey(connector: string): Key {
  return { partition: PARTITION, sort: connector };
}

export async function getReadState(table: Table, connector: string): Promise<ReadState> {
  return (await getOne<ReadState>(table, readStateKey(connector))) ?? {};
}

export function putReadState(connector: string, state: ReadState): Write {
  return put(readStateKey(connector), state);
}

/** The state, and a way to replace it that fails if anyone has changed it since. */
export async function watchReadState(table: Table, connector: string) {
  const key = readStateKey(connector);
  const [stored] = await table.get([key]);
  const state: ReadState = stored === undefined ? {} : JSON.parse(stored);
  return { state, replace: (next: ReadState) => table.putIf(put(key, next), stored) };
}

/** The same state, after which the next read is a full one. */
export function withoutCheckpoint(state: ReadState): ReadState {
  const { digest, empty, checkpoint, formerCheckpoint } = state;
  return { digest, empty, formerCheckpoint: checkpoint ?? formerCheckpoint };
}

/** Applies `withoutCheckpoint` to a stored item if it is a read state. */
export function forgettingCheckpoint(item: Item): Item {
  return item.partition === PARTITION ? put(item, withoutCheckpoint(JSON.parse(item.value))) : item;
}

export function needsFullRead(state: ReadState, readDigest: string): boolean {
  const hasBasis = (state.checkpoint ?? state.fingerprint) !== undefined;
  return !hasBasis || state.digest !== readDigest || state.distrust !== undefined;
}

/** Whether changes wait on the queue, or a full read is needed. */
export function awaitsRun(state: ReadState, readDigest: string): boolean {
  return needsFullRead(state, readDigest) || Boolean(state.queued?.length);
}

/** When the oldest change that no run has taken up was found. */
export function noticedAt(state: ReadState): number | undefined {
  return state.noticedAt ?? state.queued?.[0]?.at;
}

export function withRejects(known: Rejects, more: readonly string[], count = more.length): Rejects {
  const sample = [...known.sample, ...more].slice(0, SAMPLE_SIZE);
  return { count: known.count + count, sample: sample.map((text) => text.slice(0, SAMPLE_LENGTH)) };
}

/** `finder` says who found them, so that a replay replaces them instead of adding to them. */
export function putRejects(space: string, finder: string, rejects: Rejects): Write {
  return put({ partition: `rejects#${space}`, sort: finder }, rejects);
}

export async function getRejects(table: Table, space: string): Promise<Rejects> {
  let all = NO_REJECTS;
  for await (const found of scan<Rejects>(table, { partition: `rejects#${space}` })) {
    for (const { count, sample } of found) all = withRejects(all, sample, count);
  }
  return all;
}

export function clearRejects(table: Table, space: string): Promise<void> {
  return removeAll(table, { partition: `rejects#${space}` });
}
