import type { Lab } from "../lab/lab.ts";

/** One connector beside the native tool for its system, on the same objects. */
export interface Contest {
  readonly connector: string;
  /** Sets up an empty system. Writing comes first, and leaves the objects there to be read. */
  prepare(lab: Lab, count: number): Promise<Heat[]>;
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
