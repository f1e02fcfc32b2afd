import * as z from "zod";
import { RejoinError } from "../../../model/errors.ts";
import { markIn } from "../../file/outline.ts";
import type { Log } from "./log.ts";

const position = z.object({
  /** Stands for the content of the snapshot, and is empty if there is none. */
  snapshot: z.string(),
  /** The version of the log's file. */
  version: z.string(),
  /** How many records were read, and their digest. */
  count: z.int(),
  digest: z.string(),
  unfinished: z.boolean(),
});

/** How far a feed has been read: the mark in its checkpoint. */
export type Position = z.infer<typeof position>;

export function positionAtEnd(log: Log, version: string, snapshot: string): Position {
  const count = log.records.length;
  const unfinished = log.unfinishedAt !== undefined;
  return { snapshot, version, count, digest: log.digestOf(count), unfinished };
}

/** Nothing for the checkpoint of anything but a feed. */
export function parsePosition(checkpoint: string): Position | undefined {
  try {
    return position.parse(JSON.parse(markIn(checkpoint)));
  } catch {
    return undefined;
  }
}

/**
 * A log only makes sense on top of the snapshot that it began with. If one is replaced without the
 * other, a read would take back every change, or make old ones again.
 */
export function requireSequel(last: Position, now: Position, log: Log): void {
  if (last.count === 0) return;
  const hasSameSnapshot = now.snapshot === last.snapshot;
  if (hasSameSnapshot === (log.digestOf(last.count) === last.digest)) return;
  const { location } = log;
  const records = last.count === 1 ? "the record" : `the ${last.count} records`;
  throw new RejoinError(
    hasSameSnapshot
      ? `${location} no longer starts with ${records} that it had: it was rotated, cut or edited. Put back what it held, or give it a new \`snapshot\` to go on from.`
      : `${location} has a new \`snapshot\`, and still starts with ${records} that followed the old one. Empty it of what the snapshot has, or put back the old snapshot.`,
  );
}
