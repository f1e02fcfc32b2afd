import { digestOf } from "../../../model/ids.ts";
import type { Position } from "./position.ts";

/** A sign that an object has changed. Each change has a digest of its own. */
export interface Touch {
  readonly anchor: string;
  readonly digest: string;
}

// Up to so many are remembered one by one. More are summed in 256 buckets, to keep a checkpoint small.
const MOST_SINGLY = 400;
const [SINGLE, BUCKET] = [10, 2];

export function touch(anchor: string, sign: string): Touch {
  return { anchor, digest: digestOf(`${anchor}\n${sign}`, 16) };
}

export function remember(touches: readonly Touch[]): Position["seen"] {
  return sumsOf(touches, touches.length > MOST_SINGLY ? BUCKET : SINGLE);
}

export function mayRepeat(seen: Position["seen"]): boolean {
  return Object.keys(seen)[0]?.length === BUCKET;
}

/** The anchors of the touches that are new, or share a bucket with a change. */
export function newsAmong(touches: readonly Touch[], seen: Position["seen"]): string[] {
  const width = mayRepeat(seen) ? BUCKET : SINGLE;
  const sums = sumsOf(touches, width);
  const isNew = ({ digest }: Touch) =>
    sums[digest.slice(0, width)] !== seen[digest.slice(0, width)];
  return [...new Set(touches.filter(isNew).map(({ anchor }) => anchor))];
}

function sumsOf(touches: readonly Touch[], width: number): Position["seen"] {
  const sums: Position["seen"] = {};
  for (const { digest } of touches) {
    const bucket = digest.slice(0, width);
    sums[bucket] = ((sums[bucket] ?? 0) + Number.parseInt(digest.slice(-8), 16)) >>> 0;
  }
  return sums;
}
