import { hash } from "node:crypto";
import type { Space } from "../../config/topology.ts";
import type { StagedObject } from "../../model/records.ts";
import { getObjects, scanAnchors } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";

/** A set of texts, for eight bytes each and no write to the store. It is filled first, then asked. */
export class RollCall {
  #numbers = new Float64Array(1024);
  #count = 0;
  #sorted?: Float64Array;

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  add(text: string): void {
    if (this.#count === this.#numbers.length) {
      const larger = new Float64Array(this.#count * 2);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[this.#count++] = numberOf(text);
  }

  has(text: string): boolean {
    this.#sorted ??= this.#numbers.subarray(0, this.#count).sort();
    const wanted = numberOf(text);
    let [low, high] = [0, this.#count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#sorted[middle] ?? 0) < wanted) low = middle + 1;
      else high = middle;
    }
    return this.#sorted[low] === wanted;
  }

  /** The staged objects whose anchors are not in it. */
  async *absent(table: Table, space: Space): AsyncGenerator<StagedObject[]> {
    for await (const anchors of scanAnchors(table, space.id)) {
      const absent = anchors.filter((anchor) => !this.has(anchor));
      if (absent.length > 0) yield [...(await getObjects(table, space.id, absent)).values()];
    }
  }
}

/** 52 bits of a digest. Among a million, one look-up in four billion collides, until the next full read. */
function numberOf(text: string): number {
  return Number.parseInt(hash("sha1", text).slice(0, 13), 16);
}
