import { LIMITS } from "../table.ts";

/** Put after a key, it makes one that sorts just past all that start with that key. */
export const PAST = "\u0001";

/** Longer than any key that can be stored, so that one which is cut to this matches none. */
const room = Buffer.alloc(LIMITS.partition + LIMITS.sort + 16);
const views: Buffer[] = [];

/** Keys are stored as UTF-8, and so sort as in DynamoDB. lmdb's own encodings make a buffer for each. */
export const keyEncoder = {
  writeKey(key: string, target: Buffer, start: number): number {
    const length = room.write(key);
    // No UTF-8 holds this byte.
    if (key.endsWith(PAST)) room[length - 1] = 0xff;
    views[length] ??= room.subarray(0, length);
    // It throws where the target is full, which is lmdb's sign to take a new one.
    target.set(views[length], start);
    return start + length;
  },

  readKey: (source: Buffer, start: number, end: number) => source.toString("utf8", start, end),
};
