/** The kinds of change that the brake counts, by where they wait for it. */
export const HAZARDS = {
  imports: ["gone", "excluded"],
  creations: ["created"],
  exports: ["deleted", "disabled", "renamed", "cleared", "removed", "overwritten"],
} as const;

export type Checkpost = keyof typeof HAZARDS;
export type HazardKind = (typeof HAZARDS)[Checkpost][number];

/** So many in an hour, or such a share of those that could be hit, or any number. */
export type Limit = { readonly count: number } | { readonly percent: number } | "off";
export type Limits = Readonly<Partial<Record<HazardKind, Limit>>>;

/** The destructive part of one object's change. */
export interface Hazard {
  readonly kind: HazardKind;
  /** How much it adds to the count: one object, or so many values or members. */
  readonly weight: number;
  /** Differs when the change does, so that a release covers only what was seen. */
  readonly fingerprint: string;
  /** What would change, for a hold's sample. */
  readonly detail?: string;
}

/** Orders all steps of all runs. Moments compare as text. */
export type Moment = string;

/** The hazards of one object or identity, each waiting at the brake since its moment. */
export interface Proposal {
  readonly subject: string;
  readonly label: string;
  /** Those of the task that made it, for when the brake sends it back. */
  readonly excuses?: readonly string[];
  readonly hazards: readonly Waiting[];
}

export interface Waiting extends Hazard {
  readonly since: Moment;
  /** It took the place of another of its kind, and may include what that one was held for. */
  readonly revised?: true;
}

/** Settles every hazard of one kind up to a moment that no earlier verdict has settled. */
export interface Verdict {
  readonly upTo: Moment;
  /** It leaves out those up to this moment, which stay held. */
  readonly after?: Moment;
  readonly outcome: "passed" | "approved" | "rejected";
  readonly at: number;
  readonly count: number;
}

/** The brake's memory for one kind of hazard in one space. */
export interface Gate {
  /** Oldest first. */
  readonly verdicts: readonly Verdict[];
  /** An open hold keeps the hour's count from when it began, so time alone releases nothing. */
  readonly hold?: { readonly upTo: Moment; readonly after: number };
  /** The inbox items that show what is stopped here. */
  readonly items: readonly string[];
}

export type Gates = Readonly<Partial<Record<HazardKind, Gate>>>;
