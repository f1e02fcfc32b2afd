import type { Change, Entry, Outcome, Probe, Sighting } from "../model/change.ts";

export type { Probe, Sighting };

/** Part of a read. Here and below, `type` is a space's `objectType`. */
export interface Page {
  readonly type: string;
  /** Only the attributes that the topology names, under lower-case keys. `line` serves messages. */
  readonly entries: readonly (Entry & { readonly line?: number })[];
  /** One sentence for each object that is there but cannot be used, saying where it is and why. */
  readonly rejects: readonly string[];
  /** Takes the place of the one taken before this read, to add what only a read can tell. */
  readonly checkpoint?: string;
}

/** What has happened to objects of one type. No object is named twice in one search. */
export interface ChangePage {
  readonly type: string;
  /** Each in its latest state, with its net change where the system can tell that. */
  readonly entries: readonly (Entry & { readonly net?: "add" | "modify" | "rename" })[];
  /** Deleted, or out of scope now. To name an object that was never in scope does no harm. */
  readonly gone: readonly Gone[];
}

/** It has an anchor, or failing that a DN. */
export interface Gone {
  readonly anchor?: string;
  readonly dn?: string;
  /** False where it is known not to have been in scope at the checkpoint, or is unlikely to. */
  readonly wasInScope?: boolean;
}

export type Searched =
  | {
      readonly checkpoint: string;
      /** Only a sweep can complete this search (`now`), or any search of its kind (`regularly`). */
      readonly sweep?: "now" | "regularly";
      /**
       * A delete that raced the last writes may be missing, and later searches will not say so
       * again. These are the anchors of what was written, or none if that is not known.
       */
      readonly raced?: readonly string[];
      /** A sentence for each thing that the pages cannot show to a caller who keeps no state. */
      readonly limits?: readonly string[];
    }
  /** Only a full read can tell what changed. `distrust` says what is wrong with the checkpoint. */
  | { readonly checkpoint?: undefined; readonly distrust?: string };

/** An object without its attributes. */
export type Mark = Omit<Entry, "attributes">;

export interface ListedPage extends Pick<Page, "type" | "rejects"> {
  readonly marks: readonly Mark[];
}

/** A light pass over everything, to find what a change search cannot see. */
export interface Sweep {
  /** Every object in scope, with the same promise as `read`. */
  list(): AsyncIterable<ListedPage>;
  /** The present state of those of these objects that are still in scope. */
  fetch(type: string, marks: readonly Mark[]): Promise<Entry[]>;
}

export interface ChangeSearch {
  /**
   * Marks the present. Taken before a full read, so that nothing changed during it is lost. Gives
   * nothing if the system turns out to track no changes.
   */
  checkpoint(): Promise<string | undefined>;
  since(checkpoint: string, onPage: (page: ChangePage) => Promise<void>): Promise<Searched>;
  /** Present where `since` names the objects that changed, and not just whether any did. */
  readonly sweep?: Sweep;
}

export interface WriteOptions {
  /** Once it says so, a connector whose batch may take minutes postpones the changes not begun. */
  isLate?(): boolean;
}

/**
 * One connected system. It connects on first use. A failure of the whole system is a `RejoinError`
 * that names the cause and holds no secret.
 */
export interface Connector {
  /** Tries the connection and the configured objects, and says in one line what it found. */
  check(): Promise<string>;
  /**
   * Every object in scope. Ending without an error is the promise that none was left out. `last` is
   * the checkpoint before, perhaps under other settings, for a system that can tell by it that it
   * has lost something.
   */
  read(last?: string): AsyncIterable<Page>;
  /** The present state of those of these objects that a read would show, in any order. */
  fetch?(type: string, marks: readonly Mark[]): Promise<Entry[]>;
  /**
   * Asked before accounts are made: the objects that match any probe and that the last read may not
   * have shown. To give more does no harm. It throws if it cannot tell.
   */
  lookUp?(type: string, probes: readonly Probe[]): Promise<Sighting[]>;
  /** Present where the system can say what changed. */
  readonly changes?: ChangeSearch;
  /**
   * One outcome for each change, in order. The changes are to different objects and may be applied
   * in any order. It throws only if nothing was written.
   */
  write(type: string, changes: readonly Change[], options?: WriteOptions): Promise<Outcome[]>;
  close(): Promise<void>;
}
