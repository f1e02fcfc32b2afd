import { setTimeout as sleep } from "node:timers/promises";
import { secondsOf } from "../../config/interval.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Outline } from "./outline.ts";
import { changedWhile, type StoredFile } from "./stored-file.ts";

const LONGEST_WAIT_MS = 10_000;

/** Throws unless what a read lacks can be taken to have been removed. */
export async function requireWhole(
  outline: Outline,
  file: StoredFile,
  version: string | undefined,
  settle = "2s",
): Promise<void> {
  const { hasLostObjects, hasShorterLast, lostEnding: ending } = outline;
  if (hasLostObjects) await awaitRest(file, version, settle);
  if (!ending || !(hasLostObjects || hasShorterLast)) return;
  const loss = hasLostObjects ? "it has lost objects" : "its last object has lost text";
  throw new RejoinError(
    `${file.location} seems cut short: ${loss}, and no longer ends with ${ending}. Fetch it again, or add ${ending} if it is whole.`,
  );
}

async function awaitRest(file: StoredFile, version: string | undefined, settle: string) {
  const writtenAt = await file.writtenAt?.();
  if (writtenAt === undefined) return;
  // A file server's clock may be ahead of ours. A time far ahead says nothing, and must not block.
  const age = Date.now() - writtenAt;
  const rest = secondsOf(settle) * 1000;
  const wait = age < 0 ? Math.min(rest, LONGEST_WAIT_MS) : rest - age;
  if (wait > LONGEST_WAIT_MS) {
    throw new RejoinError(
      `${file.location} has lost objects, and may still be being written. Run again once it has been left alone for ${settle}.`,
    );
  }
  if (wait > 0) await sleep(wait);
  if ((await file.version()) !== version) throw changedWhile("read", file.location);
}
