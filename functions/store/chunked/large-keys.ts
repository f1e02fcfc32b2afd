import type { Key } from "../table.ts";

const REMEMBERED = 100_000;

/** Keys that this process has seen with a large value. Only a hint: `tidySome` finds the rest. */
export class LargeKeys {
  // By partition, so that the usual miss builds no text.
  readonly #sorts = new Map<string, Set<string>>();
  #added = 0;

  add({ partition, sort }: Key): void {
    if (++this.#added % REMEMBERED === 0) this.#sorts.clear();
    this.#sorts.set(partition, (this.#sorts.get(partition) ?? new Set<string>()).add(sort));
  }

  has({ partition, sort }: Key): boolean {
    return this.#sorts.size > 0 && this.#sorts.get(partition)?.has(sort) === true;
  }

  delete({ partition, sort }: Key): boolean {
    return this.#sorts.get(partition)?.delete(sort) === true;
  }
}
