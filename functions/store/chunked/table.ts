import {
  checkLimits,
  type Item,
  type Key,
  lastOfEachKey,
  type Query,
  type Stage,
  stageByStage,
  type Table,
  type Write,
} from "../table.ts";
import { LargeKeys } from "./large-keys.ts";
import { isChunkOrNote, isHead, isLarge, takeApart } from "./layout.ts";
import { readLarge } from "./read.ts";
import { tidy } from "./tidy.ts";
import { writeLarge } from "./write.ts";

/**
 * A Table for values of any size. Small ones pass straight through. A key whose value is or was
 * large has one writer at a time, and any number of readers beside it.
 */
export function chunkedTable(backEnd: Table): Table {
  const largeKeys = new LargeKeys();

  function whole(key: Key, head: string): Promise<string | undefined> {
    largeKeys.add(key);
    return readLarge(backEnd, key, head);
  }

  async function get(keys: readonly Key[]): Promise<(string | undefined)[]> {
    const values = await backEnd.get(keys);
    if (!values.some(isHead)) return values;
    for (const [index, key] of keys.entries()) {
      const stored = values[index];
      if (isHead(stored)) values[index] = await whole(key, stored);
    }
    return values;
  }

  async function query(queries: readonly Query[]): Promise<Item[][]> {
    const answers = await backEnd.query(queries);
    for (const items of answers) {
      if (!items.some(holdsHead)) continue;
      for (const [index, item] of items.entries()) {
        if (!holdsHead(item)) continue;
        const value = await whole(item, item.value);
        // It has just been deleted, and an answer that is one short would pass for the last.
        if (value === undefined) return query(queries);
        items[index] = { ...item, value };
      }
    }
    return answers;
  }

  async function* everything(): AsyncGenerator<Item[]> {
    for await (const items of backEnd.everything()) {
      yield items.filter((item) => !holdsHead(item) && !isChunkOrNote(item));
      for (const item of items.filter(holdsHead)) {
        const value = await whole(item, item.value);
        if (value !== undefined) yield [{ ...item, value }];
      }
    }
  }

  function write(...stages: readonly Stage[]): Promise<void> {
    const isOfLarge = (each: Write) => isLargePut(each) || largeKeys.has(each);
    if (!stages.some((writes) => writes.some(isOfLarge))) return backEnd.write(...stages);
    return stageByStage((writes) => writeMixed(lastOfEachKey(writes)))(...stages);
  }

  async function writeMixed(writes: readonly Write[]): Promise<void> {
    const large = writes.filter(isLargePut);
    const small = writes.filter((each) => !isLargePut(each));
    for (const { partition, sort } of writes) checkLimits({ partition, sort });
    if (large.length > 0) await writeLarge(backEnd, large);
    for (const key of large) largeKeys.add(key);
    if (small.length > 0) await backEnd.write(small);
    for (const key of small) if (largeKeys.delete(key)) await tidy(backEnd, key);
  }

  /** Rivals could not share chunks safely, so the new value is always stored as one item. */
  async function putIf(item: Item, expected: string | undefined): Promise<boolean> {
    if (await backEnd.putIf(item, expected)) return true;
    return isLarge(expected) && backEnd.putIf(item, takeApart(expected).head);
  }

  return { get, query, everything, write, putIf, flush: () => backEnd.flush() };
}

function holdsHead({ value }: Item): boolean {
  return isHead(value);
}

function isLargePut(write: Write): write is Item {
  return isLarge(write.value);
}
