import { type Found, findItems, type InboxFilter, type ShownItem } from "../inbox.ts";
import type { Site } from "../site.ts";
import { type Comparison, comparisonsFor } from "./comparison.ts";
import { withNames } from "./names.ts";
import { checkFilter, Selection } from "./selection.ts";

export interface DetailedItem extends ShownItem {
  /** Of an ambiguous join. */
  readonly comparison?: Comparison;
}

/** The first items that match, with the details that take further reads. The rest are not counted. */
export class InboxPage {
  readonly #site: Site;
  readonly #filter: InboxFilter;
  readonly #limit: number;
  readonly #selection = new Selection();
  #more = false;

  private constructor(site: Site, filter: InboxFilter, limit: number) {
    this.#site = site;
    this.#filter = filter;
    this.#limit = limit;
  }

  static async open(site: Site, filter: InboxFilter, limit: number): Promise<InboxPage> {
    await checkFilter(site, filter);
    return new InboxPage(site, filter, limit);
  }

  async *items(): AsyncGenerator<DetailedItem> {
    for await (const page of findItems(this.#site, this.#filter)) {
      const found = page.slice(0, this.#limit - this.#selection.ids.length);
      for (const each of found) this.#selection.add(each);
      yield* await detailed(this.#site, found);
      this.#more = found.length < page.length;
      if (this.#more) return;
    }
  }

  /** Known once `items` has ended. With `count` and `seen`, a bulk decision covers just these. */
  get extent() {
    const { ids, seen } = this.#selection;
    return { count: ids.length, seen, more: this.#more };
  }
}

export async function detailed(site: Site, found: readonly Found[]): Promise<DetailedItem[]> {
  const items = found.map(({ item }) => item);
  const comparisons = await comparisonsFor(site, items);
  const changes = await withNames(site, items);
  return found.map(({ shown }) => ({
    ...shown,
    changes: changes.get(shown.id) ?? shown.changes,
    comparison: comparisons.get(shown.id),
  }));
}
