import { hash } from "node:crypto";
import { digestOf, LANES } from "../../model/ids.ts";
import { type Item, idOf, isLongerThan, type Key, type Query } from "../table.ts";
import { split } from "./split.ts";

// A large value is stored as three kinds of item:
// - its head, under its own key, which lists the ids of its chunks;
// - its chunks, which no other key shares, so that they need no count of their users;
// - a note of its key, by which the chunks are found once the head has been overwritten.

const LARGE_BYTES = 100_000;
const HEAD_MARK = "\u0001";
const ID_DIGITS = 24;
const PREFIX = "chunks#";

export const NOTES = `${PREFIX}notes`;

type Head = `${typeof HEAD_MARK}${string}`;

export interface Note extends Key {
  /** It has no chunks but those of its last head. */
  readonly isTidy: boolean;
  /** How many its head lists. */
  readonly chunks?: number;
}

export function isLarge(value: string | undefined): value is string {
  return value !== undefined && isLongerThan(value, LARGE_BYTES);
}

export function isHead(stored: string | undefined): stored is Head {
  return stored?.startsWith(HEAD_MARK) === true;
}

/** A value's head, and its chunks by id. The same value always gives the same. */
export function takeApart(value: string): { head: string; chunks: Map<string, Buffer> } {
  const chunks = split(Buffer.from(value)).map(
    (bytes) => [hash("sha256", bytes).slice(0, ID_DIGITS), bytes] as const,
  );
  return { head: HEAD_MARK + chunks.map(([id]) => id).join(), chunks: new Map(chunks) };
}

/** In order, and none unless what is stored is a head. */
export function chunkIdsIn(stored: string | undefined): string[] {
  return isHead(stored) ? stored.slice(HEAD_MARK.length).split(",") : [];
}

export function chunkKey(key: Key, id: string): Key {
  return { partition: PREFIX + id.charAt(0), sort: ownerOf(key) + id };
}

/** Between them, these find all of a key's chunks, whether or not a head lists them. */
export function chunkQueries(key: Key): Query[] {
  const prefix = ownerOf(key);
  return LANES.map((lane) => ({ partition: PREFIX + lane, prefix, limit: Infinity }));
}

export function noteKey(key: Key): Key {
  return { partition: NOTES, sort: ownerOf(key) };
}

export function noteItem({ partition, sort }: Key, isTidy: boolean, head: string): Item {
  const note: Note = { partition, sort, isTidy, chunks: chunkIdsIn(head).length };
  return { ...noteKey(note), value: JSON.stringify(note) };
}

export function isChunkOrNote({ partition }: Key): boolean {
  return partition.startsWith(PREFIX);
}

function ownerOf(key: Key): string {
  return digestOf(idOf(key));
}
