import { randomUUID } from "node:crypto";
import {
  checkLimits,
  compareUtf8,
  type Item,
  type Key,
  type Query,
  stageByStage,
  type Table,
  type Write,
} from "../table.ts";

/** The value, in the top layer, of an item that was deleted from the base. */
const DELETED = randomUUID();

/** A small query that ran into deletions reads on in steps of this size. */
const MIN_PAGE = 1000;

interface Page {
  readonly items: Item[];
  /** Where to read on, unless both layers were read to their end. */
  readonly after: string | undefined;
}

/** Copy-on-write: reads see `top` laid over `base`, and writes go only to `top`. */
export function layeredTable(base: Table, top: Table): Table {
  async function get(keys: readonly Key[]): Promise<(string | undefined)[]> {
    const above = await top.get(keys);
    const below = await base.get(keys.filter((_, index) => above[index] === undefined));
    let next = 0;
    return above.map((value) => {
      if (value === undefined) return below[next++];
      return value === DELETED ? undefined : value;
    });
  }

  async function query(queries: readonly Query[]): Promise<Item[][]> {
    const reads = queries.map((asked) => ({ asked, next: asked, found: [] as Item[] }));
    for (let open = reads; open.length > 0; ) {
      const steps = open.map(({ next }) => next);
      const [below, above] = await Promise.all([base.query(steps), top.query(steps)]);
      open = open.filter((read, index) => {
        const { items, after } = mergePage(below[index] ?? [], above[index] ?? [], read.next.limit);
        const { asked, found } = read;
        read.found = found.concat(items.slice(0, asked.limit - found.length));
        read.next = { ...asked, after, limit: Math.max(asked.limit, MIN_PAGE) };
        return after !== undefined && read.found.length < asked.limit;
      });
    }
    return reads.map(({ found }) => found);
  }

  /** Only what the base holds gets a marker, or drained work lists would slow every query. */
  async function write(writes: readonly Write[]): Promise<void> {
    const deletes = writes.filter(({ value }) => value === undefined);
    const below = await base.get(deletes);
    const marked = new Set(deletes.filter((_, index) => below[index] !== undefined));
    await top.write(writes.map((each) => (marked.has(each) ? { ...each, value: DELETED } : each)));
  }

  async function putIf(item: Item, expected: string | undefined): Promise<boolean> {
    checkLimits(item);
    const [above] = await top.get([item]);
    const [current] = await get([item]);
    return current === expected && top.putIf(item, above);
  }

  async function* everything(): AsyncGenerator<Item[]> {
    for await (const items of top.everything())
      yield items.filter(({ value }) => value !== DELETED);
    for await (const items of base.everything()) {
      const above = await top.get(items);
      yield items.filter((_, index) => above[index] === undefined);
    }
  }

  return { get, query, everything, write: stageByStage(write), putIf, flush: top.flush };
}

function mergePage(below: readonly Item[], above: readonly Item[], limit: number): Page {
  // A layer that filled its page may hold more, so nothing past its last key is known yet.
  const [after] = [below[limit - 1], above[limit - 1]]
    .filter((last) => last !== undefined)
    .map(({ sort }) => sort)
    .sort(compareUtf8);
  const items = merge(below, above).filter(({ value }) => value !== DELETED);
  if (after === undefined) return { items, after };
  return { items: items.slice(0, items.findLastIndex(isUpTo(after)) + 1), after };
}

function isUpTo(last: string): (item: Item) => boolean {
  return ({ sort }) => compareUtf8(sort, last) <= 0;
}

function merge(below: readonly Item[], above: readonly Item[]): readonly Item[] {
  if (below.length === 0) return above;
  if (above.length === 0) return below;
  const bySort = new Map([...below, ...above].map((item) => [item.sort, item]));
  return [...bySort.values()].sort((left, right) => compareUtf8(left.sort, right.sort));
}
