/** One connector beside the native tool for its system, on the same objects. */
export interface Contest {
  readonly connector: string;
  /** Sets up an empty system for this many objects. */
  prepare(count: number): Promise<Arena>;
}

export interface Arena {
  /** Writing comes first, and leaves the objects there to be read. */
  readonly heats: readonly Heat[];
  close(): Promise<void>;
}

/** Each side gives the number of objects that it handled, so that neither can win by doing less. */
export interface Heat {
  readonly direction: "in" | "out";
  /** Such as `COPY`. */
  readonly tool: string;
  /** Runs untimed before each try of either side, as to empty a table. */
  reset?(): Promise<void>;
  native(): Promise<number>;
  ours(): Promise<number>;
}
