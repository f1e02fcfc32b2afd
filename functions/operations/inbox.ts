import { outcomeOf } from "../engine/rules/approvals.ts";
import type { Policy } from "../model/approval.ts";
import type { ApprovalItem, Candidate, Decision, InboxItem, ShownChange } from "../model/inbox.ts";
import { ITEM_KINDS } from "../model/inbox.ts";
import { fold } from "../model/values.ts";
import { getDecisions, scanKinds } from "../store/records/inbox.ts";
import { getManifest } from "../store/records/manifest.ts";
import type { Table } from "../store/table.ts";
import type { Site } from "./site.ts";

export interface ShownItem extends Pick<InboxItem, "id" | "kind" | "connector" | "summary"> {
  /** It takes in the answers that no run has acted on yet. */
  readonly status: "open" | "approved" | "rejected" | "expired";
  readonly candidates?: readonly Candidate[];
  readonly hazard?: string;
  readonly cause?: string;
  readonly count?: number;
  readonly sample?: readonly string[];
  readonly event?: ApprovalItem["event"];
  readonly changes?: readonly ShownChange[];
  /** Each must be met. */
  readonly approvers?: readonly Pick<Policy, "by" | "need">[];
  readonly approvedBy?: readonly string[];
  readonly expiresAt?: string;
  readonly attempts?: number;
  /** No run tries it before then. Absent where it waits for a person, or for its data to change. */
  readonly nextTry?: string;
}

export interface InboxFilter {
  readonly kind?: readonly InboxItem["kind"][];
  readonly connector?: readonly string[];
  /** Part of its id, its summary or a candidate's name, in any letter case. */
  readonly text?: string;
  /** Also what has been answered and is still there. */
  readonly all?: boolean;
}

export interface Found {
  readonly item: InboxItem;
  readonly shown: ShownItem;
}

/** What needs a person, holds first. With `all`, also what has been answered and is still there. */
export async function* listInbox(site: Site, all = false): AsyncGenerator<ShownItem> {
  for await (const page of findItems(site, { all })) for (const { shown } of page) yield shown;
}

export async function* findItems({ home }: Site, filter: InboxFilter): AsyncGenerator<Found[]> {
  await getManifest(home.table);
  for await (const page of scanKinds(home.table, filter.kind ?? ITEM_KINDS)) {
    yield await foundAmong(home.table, page, filter);
  }
}

export async function foundAmong(
  table: Table,
  all: readonly InboxItem[],
  filter: InboxFilter,
): Promise<Found[]> {
  const items = all.filter(matcherFor(filter));
  const pending = await getDecisions(table, items);
  const found = items.map((item) => ({ item, shown: show(item, pending.get(item.id)) }));
  return found.filter(({ shown }) => filter.all || shown.status === "open");
}

function matcherFor({ kind, connector, text }: InboxFilter) {
  const wanted = text === undefined ? undefined : fold(text);
  return (item: InboxItem) =>
    (kind?.includes(item.kind) ?? true) &&
    (connector?.includes(item.connector) ?? true) &&
    (wanted === undefined || textsOf(item).some((each) => fold(each).includes(wanted)));
}

function textsOf(item: InboxItem): string[] {
  const candidates = item.kind === "ambiguous" ? item.candidates : [];
  return [item.id, item.summary, ...candidates.map(({ label }) => label)];
}

export function show(item: InboxItem, pending: readonly Decision[] = []): ShownItem {
  const { id, kind, connector, summary } = item;
  const [decision] = pending;
  const answered = decision?.answer === "approve" ? "approved" : "rejected";
  const common = {
    id,
    kind,
    connector,
    summary,
    status: decision ? answered : item.status,
  } as const;
  switch (item.kind) {
    case "ambiguous":
      return { ...common, candidates: item.candidates };
    case "held": {
      const { hazard, cause, count, sample } = item;
      return { ...common, hazard, cause, count, sample };
    }
    case "approval":
      return { ...common, ...approvalDetails(item, pending) };
    case "error": {
      const { attempts, retry, retryAt } = item;
      const isRetried = retry && retryAt !== undefined && item.status === "open";
      return {
        ...common,
        attempts,
        nextTry: isRetried ? new Date(retryAt).toISOString() : undefined,
      };
    }
  }
}

function approvalDetails(item: ApprovalItem, pending: readonly Decision[]) {
  const { event, changes, policies, expiresAt } = item;
  const { votes, answer } = outcomeOf(item, pending);
  const unanswered = expiresAt <= Date.now() ? "expired" : "open";
  return {
    status: answer === undefined ? unanswered : answer === "granted" ? "approved" : "rejected",
    event,
    changes,
    approvers: policies.map(({ by, need }) => ({ by, need })),
    approvedBy: votes,
    expiresAt: new Date(expiresAt).toISOString(),
  } as const;
}
