import { type Key, LIMITS } from "../table.ts";

/** Longer than any key that can be stored, so that one which is cut to this matches none. */
const ROOM = LIMITS.partition + LIMITS.sort + 16;

/**
 * Room for one key as lmdb takes it: the UTF-8 of partition, NUL and sort key. lmdb copies a key
 * at once, so each may overwrite the last, which spares a large run a million small buffers.
 */
export class KeySpace {
  readonly #bytes = Buffer.alloc(ROOM + 1);
  readonly #views: Buffer[] = [];

  of({ partition, sort }: Key): Buffer {
    return this.#first(this.#bytes.write(`${partition}\0${sort}`, 0, ROOM));
  }

  /** No UTF-8 holds the byte 0xff, so this sorts just after every key that starts with the given one. */
  past(key: Key): Buffer {
    const { length } = this.of(key);
    this.#bytes[length] = 0xff;
    return this.#first(length + 1);
  }

  #first(length: number): Buffer {
    const view = this.#views[length] ?? this.#bytes.subarray(0, length);
    this.#views[length] = view;
    return view;
  }
}
