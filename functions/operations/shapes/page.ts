/**
 * Part of a list. A look stops when its time is up, so a page may be short or even empty and still
 * have a `next`: then ask again.
 */
export interface Page<Item> {
  readonly items: readonly Item[];
  /** The `after` that goes on from here. Absent at the end. */
  readonly next?: string;
  /** How much of all there is has been looked through, from 0 to 1, where that is known. */
  readonly searched?: number;
}

export interface Paging {
  readonly after?: string;
  readonly limit: number;
}
