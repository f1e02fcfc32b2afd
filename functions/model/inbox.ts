import type { Policy } from "./approval.ts";
import type { Change } from "./change.ts";
import type { HazardKind, Moment } from "./hazard.ts";
import type { Directive } from "./manual-join.ts";
import type { Side } from "./records.ts";
import type { StepName, Task } from "./work.ts";

interface Item {
  readonly id: string;
  readonly connector: string;
  /** The object type. */
  readonly type: string;
  readonly summary: string;
  /** A rejected item no longer asks for attention, and can still be approved. */
  readonly status: "open" | "rejected";
}

/** The work that takes an item up again. */
export interface Retry {
  readonly step: StepName;
  readonly task: Task;
}

export interface Candidate {
  /** An anchor or an identity's id. */
  readonly id: string;
  readonly side: Side;
  readonly label: string;
  /** Why it cannot be chosen, if it cannot. */
  readonly unavailable?: string;
}

export interface AmbiguousItem extends Item {
  readonly kind: "ambiguous";
  /** The side of the one who waits; the candidates are on the other, but for twins. */
  readonly side: Side;
  /** The join terms that led to the candidates. */
  readonly terms: readonly string[];
  readonly candidates: readonly Candidate[];
  readonly retry: Retry;
}

export interface HeldItem extends Item {
  readonly kind: "held";
  readonly hazard: HazardKind | "undone";
  /** The run that was undone, where it is not the brake that holds. */
  readonly undone?: string;
  readonly cause: string;
  readonly count: number;
  readonly sample: readonly string[];
  readonly upTo: Moment;
}

export interface ErrorItem extends Item {
  readonly kind: "error";
  /** Absent for faults in a read, which only another read can clear. */
  readonly retry?: Retry;
  readonly attempts: number;
  /** Absent once it has been tried so often that it waits for a person, or for its data to change. */
  readonly retryAt?: number;
  /** A name that another object has, or is under. It is tried again whenever one moves or goes. */
  readonly wants?: string;
  /** What a person asked for, and a run could not do. */
  readonly directive?: Directive;
}

/** What would become of one attribute. Of a list, only the values that would go and come. */
export interface ShownChange {
  readonly attribute: string;
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** How many further values would go or come. */
  readonly more?: number;
}

export interface ApprovalItem extends Item {
  readonly kind: "approval";
  readonly way: "inbound" | "outbound";
  readonly event: Change["type"];
  readonly identity?: string;
  readonly changes: readonly ShownChange[];
  /** What exactly is asked, by attribute. */
  readonly digests: Readonly<Record<string, string>>;
  /** Each must be met. */
  readonly policies: readonly Policy[];
  /** Those who have approved, as far as a run has counted. */
  readonly votes: readonly string[];
  readonly expiresAt: number;
  readonly retry: Retry;
}

export const ITEM_KINDS = ["held", "approval", "ambiguous", "error"] as const;

export type InboxItem = AmbiguousItem | HeldItem | ApprovalItem | ErrorItem;

/** A person's answer, with the item as they saw it. The next run acts on it. */
export interface Decision {
  readonly item: InboxItem;
  readonly answer: "approve" | "reject";
  readonly candidate?: string;
  /** Their login. */
  readonly by: string;
  readonly at: number;
}
