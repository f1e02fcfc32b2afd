// What the routes take and give. Paths start at /api, and docs/api.md describes them.

import type { InboxItem } from "../../functions/model/inbox.ts";
import type { JournalEntry } from "../../functions/model/journal.ts";
import type { Undo } from "../../functions/model/reversal.ts";
import type { Diff } from "../../functions/operations/shapes/diff.ts";
import type {
  IdentityDetail,
  ObjectDetail,
  ObjectSummary,
  SearchHit,
} from "../../functions/operations/shapes/identities.ts";
import type {
  AnswerOffer,
  BulkOutlook,
  InboxEntry,
  JoinOutlook,
  JoinWish,
} from "../../functions/operations/shapes/inbox.ts";
import type { Overview, SpaceOverview } from "../../functions/operations/shapes/overview.ts";
import type { Page, Paging } from "../../functions/operations/shapes/page.ts";
import type { DriftReport, DriftRow, Preview } from "../../functions/operations/shapes/reports.ts";
import type { SpaceRules, Trial, TrialSubject } from "../../functions/operations/shapes/rules.ts";
import type { RunDetail, RunSummary } from "../../functions/operations/shapes/runs.ts";

export type * from "../../functions/operations/shapes/diff.ts";
export type * from "../../functions/operations/shapes/identities.ts";
export type * from "../../functions/operations/shapes/inbox.ts";
export type * from "../../functions/operations/shapes/overview.ts";
export type * from "../../functions/operations/shapes/page.ts";
export type * from "../../functions/operations/shapes/reports.ts";
export type * from "../../functions/operations/shapes/rules.ts";
export type * from "../../functions/operations/shapes/runs.ts";

type Paged<Query = unknown> = Partial<Paging> & Query;
type Answer = Pick<AnswerOffer, "answer">;

export interface RunWish {
  readonly mode?: "delta" | "full";
  readonly provision?: boolean;
  readonly connectors?: readonly string[];
}

export interface InboxQuery {
  readonly kind?: InboxItem["kind"];
  readonly connector?: string;
  readonly text?: string;
}

/** Every role may read. */
export interface Reads {
  "/overview": { query: { hours?: 1 | 6 | 24 }; gives: Overview };
  "/runs": { query: Paged; gives: Page<RunSummary> };
  "/runs/:run": { gives: RunDetail };
  /** Without `kind`, every entry. With `write`, what it changed in connected systems. */
  "/runs/:run/changes": {
    query: Paged<{ kind?: JournalEntry["kind"]; connector?: string }>;
    gives: Page<Diff>;
  };
  "/previews/:id": { gives: Preview };
  "/previews/:id/changes": { query: Paged; gives: Page<Diff> };
  /** Without `text`, everyone. */
  "/identities": { query: Paged<{ text?: string; leavers?: boolean }>; gives: Page<SearchHit> };
  "/identities/:id": { gives: IdentityDetail };
  /** Newest first. */
  "/identities/:id/timeline": { query: Paged; gives: Page<Diff> };
  "/spaces": { gives: Page<SpaceOverview> };
  "/objects": {
    query: Paged<{ space: string; text?: string; unlinked?: boolean }>;
    gives: Page<ObjectSummary>;
  };
  "/object": { query: { space: string; anchor: string }; gives: ObjectDetail };
  /** With `all`, answered items too. */
  "/inbox": { query: Paged<InboxQuery & { all?: boolean }>; gives: Page<InboxEntry> };
  "/inbox/:id": { gives: InboxEntry };
  /** Newest first. */
  "/drift": { gives: Page<DriftReport> };
  "/drift/:id": { gives: DriftReport };
  "/drift/:id/rows": { query: Paged; gives: Page<DriftRow> };
  /** A file. */
  "/drift/:id/download": { query: { format: "csv" | "json" }; gives: never };
  "/rules": { gives: Page<SpaceRules> };
}

/** Each is a POST, and for operators unless it says otherwise. */
export interface Actions {
  "/runs": { takes: RunWish; gives: { run: string } };
  "/runs/:run/undo": { takes: Partial<Pick<Undo, "created">>; gives: { run: string } };
  "/previews": { takes: RunWish; gives: Preview };
  "/runs/:run/undo/preview": { takes: Partial<Pick<Undo, "created">>; gives: Preview };
  "/connectors/:name/pause": { takes: { paused: boolean }; gives: { paused: boolean } };
  /** These three are for approvers if the item is an approval. */
  "/inbox/:id/answer": { takes: Answer & { seen: string; choice?: number }; gives: InboxEntry };
  "/inbox/bulk/preview": {
    takes: Answer & ({ ids: readonly string[] } | { filter: InboxQuery; after?: string });
    gives: BulkOutlook;
  };
  "/inbox/bulk": {
    takes: Answer & Pick<BulkOutlook, "ids" | "count" | "seen">;
    gives: { answered: number };
  };
  "/joins/preview": { takes: JoinWish; gives: JoinOutlook };
  "/joins": { takes: JoinWish; gives: JoinOutlook };
  "/drift": { takes: Record<string, never>; gives: DriftReport };
  /** For every role. */
  "/rules/try": { takes: { expression: string; on: TrialSubject }; gives: Trial };
}
