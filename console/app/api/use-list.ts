import { useState } from "preact/hooks";
import type { Page, Reads } from "../../api/types.ts";
import { addressOf, type Input, request } from "./client.ts";
import { type Loaded, type Pace, useLoad } from "./use-load.ts";

type ItemOf<Path extends keyof Reads> =
  Reads[Path]["gives"] extends Page<infer Item> ? Item : never;

export interface List<Item> extends Loaded<Page<Item>> {
  showMore(): void;
}

/** How long a list is to be, and the part of it that need not be read again to get there. */
interface Extent<Item> {
  readonly address: string;
  readonly length: number;
  known?: Page<Item>;
}

/** A page may be short and still have a `next`, so this asks until it has enough. */
export function useList<Path extends keyof Reads>(
  path: Path,
  input: Input<Path>,
  { step = 50, pace }: { step?: number; pace?: Pace<Page<ItemOf<Path>>> } = {},
): List<ItemOf<Path>> {
  type Items = Page<ItemOf<Path>>;
  const address = addressOf(path, input);
  const first: Extent<ItemOf<Path>> = { address, length: step };
  const [last, extend] = useState(first);
  const extent = last.address === address ? last : first;

  async function load(signal: AbortSignal, showPart: (part: Items) => void): Promise<Items> {
    let list = extent.known ?? { items: [] };
    // A later look starts from the top, where the list may have changed.
    extent.known = undefined;
    for (;;) {
      const paging = { after: list.next, limit: Math.min(step, extent.length - list.items.length) };
      const page = await request<Items>(addressOf(path, { ...input, ...paging }), { signal });
      list = { ...page, items: list.items.concat(page.items) };
      if (list.next === undefined || list.items.length >= extent.length) return list;
      showPart(list);
    }
  }

  const loaded = useLoad(`${extent.length} ${address}`, load, pace);
  return {
    ...loaded,
    showMore: () => extend({ address, length: extent.length + step, known: loaded.data }),
  };
}
