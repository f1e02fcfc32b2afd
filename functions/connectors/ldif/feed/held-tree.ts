import { dnKey } from "../../../model/dn.ts";
import { keysAbove } from "../names.ts";
import type { EditedEntry } from "./edited-entry.ts";

/** An entry that change records may touch. */
export interface Held {
  dn: string;
  /** No other entry has had it, unless that one was deleted under the same name. */
  readonly firstName: string;
  readonly attributes: EditedEntry;
  /** The record that last gave it attributes. */
  place: { readonly location: string; readonly line: number };
}

/** Entries by DN. A file may leave out containers, so a subtree need not have its top. */
export class HeldTree {
  readonly #entries = new Map<string, Held>();
  readonly #subtrees = new Map<string, Set<Held>>();

  all(): Held[] {
    return [...this.#entries.values()];
  }

  at(dn: string): Held | undefined {
    return this.#entries.get(dnKey(dn));
  }

  /** The entry and all that are under it. */
  subtreeOf(dn: string): Held[] {
    const top = this.at(dn);
    return [...(top ? [top] : []), ...(this.#subtrees.get(dnKey(dn)) ?? [])];
  }

  add(entry: Held): void {
    const key = dnKey(entry.dn);
    this.#entries.set(key, entry);
    for (const above of keysAbove(key)) {
      this.#subtrees.set(above, (this.#subtrees.get(above) ?? new Set<Held>()).add(entry));
    }
  }

  remove(entry: Held): void {
    const key = dnKey(entry.dn);
    this.#entries.delete(key);
    for (const above of keysAbove(key)) this.#subtrees.get(above)?.delete(entry);
  }
}
