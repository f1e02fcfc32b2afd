import { RejoinError } from "../../model/errors.ts";
import type { Decision, InboxItem } from "../../model/inbox.ts";
import { itemKey } from "../../store/records/inbox.ts";
import { getById } from "../../store/records/json.ts";
import { findItems, type InboxFilter } from "../inbox.ts";
import type { Site } from "../site.ts";
import { type Answer, decisionOn, store } from "./decide.ts";
import { checkFilter, Selection } from "./selection.ts";

/** What the person saw: how many items and, if given, the digest of just those. */
export interface Expected {
  readonly count?: number;
  readonly seen?: string;
}

export interface BulkOutcome {
  answered: number;
  /** Those that this person cannot answer so, and the first few reasons. */
  left: number;
  readonly reasons: string[];
}

const BATCH_SIZE = 1000;
const MOST_REASONS = 5;

/** Answers all the open items that match, provided that they are the ones that were seen. */
export async function decideAll(
  site: Site,
  filter: Omit<InboxFilter, "all">,
  expected: Expected,
  given: Omit<Answer, "choice">,
): Promise<BulkOutcome> {
  const { table } = site.home;
  const { kind, connector, text } = filter;
  await checkFilter(site, filter);
  const selection = new Selection();
  for await (const page of findItems(site, { kind, connector, text })) {
    for (const found of page) selection.add(found);
  }
  checkSelection(selection, expected);

  const outcome: BulkOutcome = { answered: 0, left: 0, reasons: [] };
  for (let start = 0; start < selection.ids.length; start += BATCH_SIZE) {
    const ids = selection.ids.slice(start, start + BATCH_SIZE);
    const items = await getById<InboxItem>(table, ids, itemKey);
    const decisions = [...items.values()].flatMap((item) => attempt(item, given, outcome));
    await store(table, decisions);
    outcome.answered += decisions.length;
  }
  return outcome;
}

function checkSelection({ ids, seen }: Selection, expected: Expected): void {
  if (ids.length === 0) throw new RejoinError("No open item matches, so nothing was answered.");
  const matching = ids.length === 1 ? "1 item matches" : `${ids.length} items match`;
  if (expected.count === undefined) {
    throw new RejoinError(`${matching}. To answer them, add --count ${ids.length} --seen ${seen}.`);
  }
  if (expected.count === ids.length && (expected.seen ?? seen) === seen) return;
  const fault =
    expected.count === ids.length ? "but not those that you saw" : `not ${expected.count}`;
  throw new RejoinError(`${matching}, ${fault}. Nothing was answered: look at the inbox again.`);
}

function attempt(item: InboxItem, given: Answer, outcome: BulkOutcome): Decision[] {
  try {
    return [decisionOn(item, given)];
  } catch (error) {
    if (!(error instanceof RejoinError)) throw error;
    if (++outcome.left <= MOST_REASONS) outcome.reasons.push(error.message);
    return [];
  }
}
