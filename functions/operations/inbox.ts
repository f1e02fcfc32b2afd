import { RejoinError } from "../model/errors.ts";
import type { AmbiguousItem, Candidate, Decision, InboxItem } from "../model/inbox.ts";
import { decisionKey, getDecisions, getItem, scanInbox } from "../store/records/inbox.ts";
import { put } from "../store/records/json.ts";
import { getManifest } from "../store/records/manifest.ts";
import type { Site } from "./site.ts";

export interface ShownItem {
  readonly id: string;
  readonly kind: InboxItem["kind"];
  readonly connector: string;
  readonly summary: string;
  readonly status: "open" | "approved" | "rejected";
  readonly candidates?: readonly Candidate[];
  readonly count?: number;
  readonly sample?: readonly string[];
  readonly attempts?: number;
}

const ITEM_ID = /^[0-9a-f]{12}$/;

/** What needs a person. With `all`, also what has been answered and is still there. */
export async function* listInbox({ home }: Site, all = false): AsyncGenerator<ShownItem> {
  await getManifest(home.table);
  for await (const items of scanInbox(home.table)) {
    const decisions = await getDecisions(home.table, items);
    for (const item of items) {
      const shown = show(item, decisions.get(item.id)?.[0]);
      if (all || shown.status === "open") yield shown;
    }
  }
}

/** Stores an answer for the next run to act on. `choice` is a candidate's number, from 1. */
export async function decide(
  { home }: Site,
  id: string,
  answer: Decision["answer"],
  by: string,
  choice?: string,
): Promise<ShownItem> {
  await getManifest(home.table);
  const item = ITEM_ID.test(id) ? await getItem(home.table, id) : undefined;
  if (!item) {
    throw new RejoinError(
      `The inbox has no item ${id}. A hold gets a new id when its contents change: look at the inbox again.`,
    );
  }
  if (choice !== undefined && item.kind !== "ambiguous") {
    throw new RejoinError(`Item ${id} is not an ambiguous join, so there is nothing to choose.`);
  }
  const links = item.kind === "ambiguous" && answer === "approve";
  const decision: Decision = {
    item,
    answer,
    by,
    at: Date.now(),
    candidate: links ? chosen(item, choice).id : undefined,
  };
  await home.table.write([put(decisionKey(decision), decision)]);
  await home.table.flush();
  return show(item, decision);
}

function chosen({ id, candidates }: AmbiguousItem, choice: string | undefined): Candidate {
  if (choice === undefined && candidates.length !== 1) {
    throw new RejoinError(
      `Item ${id} has ${candidates.length} candidates. Choose one with --with NUMBER.`,
    );
  }
  const candidate = candidates[Number(choice ?? 1) - 1];
  if (!candidate) throw new RejoinError(`Item ${id} has no candidate number ${choice}.`);
  if (candidate.unavailable) {
    throw new RejoinError(
      `${candidate.label} cannot be linked, since ${candidate.unavailable}. Correct the data, or reject the item if they are different people.`,
    );
  }
  return candidate;
}

function show(item: InboxItem, decision: Decision | undefined): ShownItem {
  const { id, kind, connector, summary } = item;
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
    case "held":
      return { ...common, count: item.count, sample: item.sample };
    case "approval":
      return common;
    case "error":
      return { ...common, attempts: item.attempts };
  }
}
