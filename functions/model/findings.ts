import type { Report, RunRequest, WorkPhase } from "./run.ts";

/** A preview or a verification: asked for, under way or ended. Its rows lie apart from it. */
export interface Findings {
  readonly id: string;
  readonly kind: "preview" | "verification";
  /** Of a preview. */
  readonly request?: RunRequest;
  readonly by?: string;
  readonly startedAt: number;
  /** When whoever works on it last said so. Absent until someone has taken it up. */
  readonly aliveAt?: number;
  readonly progress?: {
    readonly phase: WorkPhase;
    readonly subject: string;
    readonly done: number;
  };
  readonly ending?: Ending;
}

export interface Ending {
  /** How many rows there were, and how many of them are stored. */
  readonly found: number;
  readonly kept: number;
  readonly error?: string;
  readonly report?: Report;
  readonly verdict?: {
    readonly status: "in sync" | "drift" | "failed";
    /** Apart from the drift, the systems agreed at this time. */
    readonly asOf: string;
    readonly drifted: number;
    readonly connectors: readonly {
      readonly name: string;
      readonly checked: number;
      readonly drifted: number;
      readonly inFlight: number;
      readonly paused?: true;
      readonly error?: string;
    }[];
  };
}
