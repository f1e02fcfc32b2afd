import { mayAnswer } from "../../engine/rules/approvals.ts";
import { RejoinError } from "../../model/errors.ts";
import type {
  AmbiguousItem,
  ApprovalItem,
  Candidate,
  Decision,
  InboxItem,
} from "../../model/inbox.ts";
import { decisionKey, getDecisions, isItemId, itemKey } from "../../store/records/inbox.ts";
import { getById, put } from "../../store/records/json.ts";
import { getManifest } from "../../store/records/manifest.ts";
import type { Table } from "../../store/table.ts";
import { type ShownItem, show } from "../inbox.ts";
import { Forbidden } from "../refusals.ts";
import type { Site } from "../site.ts";

export interface Answer extends Pick<Decision, "answer" | "by"> {
  /** A candidate's number, from 1. */
  readonly choice?: string;
}

/** Stores an answer to each of these items for the next run to act on, or else to none of them. */
export async function decide(
  { home }: Site,
  ids: readonly string[],
  given: Answer,
): Promise<ShownItem[]> {
  const { table } = home;
  if (given.choice !== undefined && ids.length > 1) {
    throw new RejoinError("--with chooses a candidate of one item. Give one id.");
  }
  await getManifest(table);
  const found = await getById<InboxItem>(table, ids.filter(isItemId), itemKey);
  const unknown = ids.find((id) => !found.has(id));
  if (unknown !== undefined) {
    throw new RejoinError(
      `The inbox has no item ${unknown}. A hold or an approval gets a new id when its contents change, and one that is settled or has expired goes: look at the inbox again.`,
    );
  }
  const items = [...found.values()];
  await store(
    table,
    items.map((item) => decisionOn(item, given)),
  );
  const pending = await getDecisions(table, items);
  return items.map((item) => show(item, pending.get(item.id)));
}

export async function store(table: Table, decisions: readonly Decision[]): Promise<void> {
  await table.write(decisions.map((decision) => put(decisionKey(decision), decision)));
  await table.flush();
}

/** Throws `RejoinError` if this person cannot give this answer. */
export function decisionOn(item: InboxItem, { answer, by, choice }: Answer): Decision {
  if (choice !== undefined && item.kind !== "ambiguous") {
    throw new RejoinError(
      `Item ${item.id} is not an ambiguous join, so there is nothing to choose.`,
    );
  }
  const decision = { item, answer, by, at: Date.now() };
  if (item.kind === "approval") {
    checkVote(item, decision);
    // Only a run may write a large record, and the id already stands for the changes.
    return { ...decision, item: { ...item, changes: [] } };
  }
  const links = item.kind === "ambiguous" && answer === "approve";
  return links ? { ...decision, candidate: chosen(item, choice).id } : decision;
}

function checkVote({ id, policies, expiresAt }: ApprovalItem, { by, at }: Decision): void {
  if (!mayAnswer(policies, by)) {
    const approvers = [...new Set(policies.flatMap((policy) => policy.by))].join(", ");
    throw new Forbidden(`You are ${by}, and item ${id} can be answered only by ${approvers}.`);
  }
  if (at >= expiresAt) {
    throw new RejoinError(
      `Item ${id} expired at ${new Date(expiresAt).toISOString()}. It is asked again when the data changes.`,
    );
  }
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
