import type { Undo } from "../../model/reversal.ts";
import type { Report, WorkPhase } from "../../model/run.ts";

export interface RunSummary {
  readonly run: string;
  /** `waiting`: it has been asked for, and has yet to get the lease. */
  readonly status: Report["status"] | "waiting" | "running" | "interrupted";
  /** Such as `Full run`, `Scheduled run` or `Undo of 20270102-101711-63ea`. */
  readonly title: string;
  /** Who started it in the console, or asked for the undo. */
  readonly by?: string;
  readonly startedAt?: string;
  /** These three are known once it has ended. */
  readonly seconds?: number;
  readonly imported?: number;
  readonly exported?: number;
  /** What stopped it, or any of its connectors. */
  readonly errors: readonly string[];
}

export interface RunDetail extends RunSummary {
  readonly report?: Report;
  /** While it is running. Every phase, in order. */
  readonly phases?: readonly PhaseProgress[];
  /** Why it cannot be undone, or else the consequence of each fate for the accounts that it created. */
  readonly undo: {
    readonly refusal?: string;
    readonly consequences?: Readonly<Record<Undo["created"], string>>;
  };
}

/** A run goes back to an earlier phase when a later one makes work for it. */
export interface PhaseProgress {
  readonly phase: WorkPhase;
  readonly state: "done" | "running" | "waiting" | "skipped";
  /** The space or connector that it is working on. */
  readonly subject?: string;
  /** Tasks. Steps that took under a second are not counted in `done`. */
  readonly done: number;
  readonly left: number;
}
