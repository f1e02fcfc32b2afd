import type { Ending, Findings } from "../../model/findings.ts";
import type { Undo } from "../../model/reversal.ts";
import type { Report, RunRequest } from "../../model/run.ts";
import type { Texts } from "./diff.ts";

/** Work that takes too long for a request: it is asked for, and then looked at until it has ended. */
export interface TaskState {
  readonly id: string;
  readonly state: "running" | "done" | "failed" | "interrupted";
  readonly startedAt: string;
  /** Who asked for it in the console. */
  readonly by?: string;
  readonly error?: string;
  /** How many rows it found, and how many of them are stored. */
  readonly found: number;
  readonly kept: number;
  /** Why not all of them are, as a sentence. */
  readonly cut?: string;
}

/** Its rows are `Diff`s. */
export interface Preview extends TaskState {
  /** Such as `Preview of a full run`. */
  readonly title: string;
  /** The run that it would take back. */
  readonly undoes?: string;
  /** What was asked for, so that the same can be started. */
  readonly wish?: Pick<RunRequest, "mode" | "provision" | "connectors">;
  readonly created?: Undo["created"];
  readonly progress?: Findings["progress"];
  /** These two are known once it is done. */
  readonly report?: Report;
  readonly consequence?: string;
}

/** Its rows are `DriftRow`s. */
export interface DriftReport extends TaskState {
  /** Known once it is done. */
  readonly verdict?: Ending["verdict"];
}

export interface DriftRow {
  readonly connector: string;
  readonly type: string;
  readonly kind: "differs" | "missing" | "leftover" | "undetermined" | "missed" | "held";
  /** The object's DN or anchor, or the person who has no account. */
  readonly name: string;
  /** What follows the name, such as `has no account`. */
  readonly meaning: string;
  readonly attributes: readonly {
    readonly attribute: string;
    readonly expected: Texts;
    readonly found: Texts;
    readonly note?: string;
  }[];
}
