import type { InboxItem } from "../../model/inbox.ts";
import type { Directive } from "../../model/manual-join.ts";
import type { AttributeDiff, Place } from "./diff.ts";

export interface InboxEntry extends Pick<InboxItem, "id" | "kind" | "connector" | "summary"> {
  /** It takes in the answers that no run has acted on yet. */
  readonly status: "open" | "approved" | "rejected" | "expired";
  /** Stands for what is shown here. An answer gives it back, and is refused if the item has changed. */
  readonly seen: string;
  /** Whom or what it is about. Absent for a hold, and for a fault in a read. */
  readonly about?: Place;
  /** Of an ambiguous join. */
  readonly comparison?: SideBySide;
  /** Of a hold. */
  readonly hold?: {
    readonly hazard: string;
    readonly cause: string;
    readonly count: number;
    readonly sample: readonly string[];
    /** The run that was undone, where it is not the brake that holds. */
    readonly undone?: string;
  };
  readonly approval?: {
    readonly event: string;
    readonly identity?: string;
    readonly attributes: readonly AttributeDiff[];
    /** Such as `dana or erin`. */
    readonly needs: string;
    readonly approvedBy: readonly string[];
    readonly expiresAt: string;
  };
  /** Of a failed object. With no `nextTry` it waits for a person, or for its data to change. */
  readonly failure?: { readonly attempts: number; readonly nextTry?: string };
  readonly answers: readonly AnswerOffer[];
  /** The manual joins that would settle an ambiguous join. */
  readonly joins: readonly JoinOffer[];
}

/** The one who waits beside the candidates. */
export interface SideBySide {
  readonly subject: string;
  readonly candidates: readonly {
    readonly label: string;
    readonly place: Place;
    readonly unavailable?: string;
  }[];
  readonly rows: readonly {
    readonly attribute: string;
    readonly subject: readonly string[];
    readonly candidates: readonly {
      readonly values: readonly string[];
      readonly differs: boolean;
    }[];
  }[];
}

interface Offer {
  /** For its button, such as `Release`, `Link` or `Retry`. */
  readonly label: string;
  /** The candidate that it is about, from 1. */
  readonly choice?: number;
  /** Why this person cannot do that. */
  readonly refusal?: string;
}

export interface AnswerOffer extends Offer {
  readonly answer: "approve" | "reject";
  readonly consequence: string;
}

export interface JoinOffer extends Offer {
  readonly wish: JoinWish;
}

export interface JoinWish extends Pick<Directive, "action" | "space" | "anchor" | "replace"> {
  /** For `link`: an identity's id. */
  readonly identity?: string;
}

export interface JoinOutlook {
  readonly consequence: string;
  /** What follows from it, in sentences. */
  readonly follows: readonly string[];
}

/** The open items that a bulk answer would cover. `ids`, `count` and `seen` are what it takes. */
export interface BulkOutlook {
  readonly ids: readonly string[];
  readonly count: number;
  readonly seen: string;
  readonly consequence: string;
  /** Those that this person cannot answer so, and the first few reasons. */
  readonly left: number;
  readonly reasons: readonly string[];
  /** A filter matches more than one answer covers. This `after` gives the next lot. */
  readonly next?: string;
}
