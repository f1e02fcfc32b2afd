import type { Census } from "./census.ts";
import type { Undo } from "./reversal.ts";

export const WORK_PHASES = [
  "Poll",
  "Stage",
  "SourceSync",
  "ReverseJoin",
  "AuxiliarySync",
  "Export",
] as const;

export type WorkPhase = (typeof WORK_PHASES)[number];

/** What a run is asked to do. */
export interface RunRequest {
  readonly mode: "delta" | "full";
  readonly provision: boolean;
  /** Started by a poller, so sweeps and scans keep to their own intervals. */
  readonly scheduled?: boolean;
  /** Only these are read and written; all, if absent. */
  readonly connectors?: readonly string[];
  /** Only these, which follow one another; all, if absent. */
  readonly phases?: readonly WorkPhase[];
  /** The id of a stored plan. Only what is part of it is written. */
  readonly plan?: string;
  /** It takes another run back, and writes nothing else. */
  readonly undo?: Undo;
  /** The login of whoever started it in the console. */
  readonly by?: string;
}

export type Effect = "added" | "modified" | "renamed" | "deleted";

export interface Report {
  readonly run: string;
  readonly status: "ok" | "attention" | "failed";
  readonly identities: Record<"projected" | "joined" | "reverseJoined" | "deleted", number>;
  readonly connectors: Record<string, ConnectorReport>;
  /** The open items, by kind. */
  readonly inbox: Record<"ambiguous" | "held" | "approval" | "error", number>;
  /** The errors among them that have been tried three times or more, or that no retry can clear. */
  readonly persistentErrors: number;
  readonly seconds: number;
  /** From when the oldest of the work that it took on was first noticed, to its end. */
  readonly lagSeconds: number;
  /** It was asked to end, and left work for the next. */
  readonly stopped?: true;
  /** Under a saved plan: how many accounts it changes, and how many were refused or not done. */
  readonly plan?: { readonly digest: string; readonly changes: number; readonly refused: number };
  /** How many new waiting items it had to announce, and why it could not, if so. */
  readonly announcement?: { readonly items: number; readonly error?: string };
  /** What stopped the run as a whole. */
  readonly error?: string;
}

export interface ConnectorReport {
  readonly imported: Record<Effect, number>;
  readonly exported: Record<Effect, number>;
  /** Under transient provisioning. */
  readonly provisional?: Record<"staged" | "withdrawn", number>;
  /** Why it could not be read or written. */
  readonly error?: string;
  /** Why its checkpoint could not be trusted. */
  readonly readInFull?: string;
  /** Why it was neither read nor written. */
  readonly skipped?: string;
  /** Why some of its accounts were left for a later run. */
  readonly waiting?: string;
}

/** One run in the history. */
export interface RunRecord {
  readonly id: string;
  readonly epoch: number;
  readonly request: RunRequest;
  /** The digest of the topology that it ran under. */
  readonly topology: string;
  readonly startedAt: number;
  /** When the oldest of the work that it took on was first noticed. */
  readonly since: number;
  /** How many runs in a row had failed before it. */
  readonly failuresBefore: number;
  /** Absent while it is under way, and for good if it was cut off. */
  readonly report?: Report;
  /** When the work that it left should be tried again, if time alone can help. */
  readonly dueAt?: number;
  /** As it began and, once there is a report, as it ended. */
  readonly census?: Census;
}
