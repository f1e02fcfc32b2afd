import { type Decision, type InboxItem, ITEM_KINDS } from "../../model/inbox.ts";
import { isItemId, itemKey } from "../../store/records/inbox.ts";
import { getById } from "../../store/records/json.ts";
import { type Found, foundAmong, type InboxFilter } from "../inbox.ts";
import { Conflict } from "../refusals.ts";
import type { BulkOutlook } from "../shapes/inbox.ts";
import type { Page } from "../shapes/page.ts";
import type { Site } from "../site.ts";
import { counting } from "../texts.ts";
import { store } from "./decide.ts";
import { lookThroughInbox } from "./entries.ts";
import { type Decider, decisionBy, refusalOf } from "./offers.ts";
import { Selection } from "./selection.ts";
import { RELEASES } from "./wording.ts";

// Bulk answers in lots, each of which fits in one request.

export const LARGEST_LOT = 1000;
const MOST_REASONS = 5;

type Answer = Pick<Decision, "answer">;
type Choice =
  { readonly ids: readonly string[] } | { readonly filter: InboxFilter; readonly after?: string };

const DEEDS: Record<
  InboxItem["kind"],
  Record<Decision["answer"], readonly [verb: string, noun: string]>
> = {
  held: { approve: ["releases", "hold"], reject: ["refuses", "hold"] },
  approval: { approve: ["gives your approval to", "change"], reject: ["refuses", "change"] },
  ambiguous: {
    approve: ["links the only candidate in", "ambiguous join"],
    reject: ["rules out every candidate in", "ambiguous join"],
  },
  error: { approve: ["retries", "failed object"], reject: ["stops retrying", "failed object"] },
};

/** Which of the chosen items this person's answer would cover, and to what end. It stores nothing. */
export async function weighLot(
  site: Site,
  decider: Decider,
  wish: Answer & Choice,
): Promise<BulkOutlook> {
  const { answer } = wish;
  const { items, next }: Page<Found> =
    "ids" in wish
      ? { items: await openAmong(site, wish.ids) }
      : await lookThroughInbox(site, wish.filter, { after: wish.after, limit: LARGEST_LOT });
  const refusals = items.map(({ item }) => refusalOf(decider, item, { answer }));
  const covered = items.filter((_, index) => refusals[index] === undefined);
  const { ids, seen } = selectionOf(covered);
  return {
    ids,
    count: ids.length,
    seen,
    consequence: consequenceOf(
      covered.map(({ item }) => item),
      answer,
    ),
    left: items.length - covered.length,
    reasons: [...new Set(refusals.flatMap((refusal) => refusal ?? []))].slice(0, MOST_REASONS),
    next,
  };
}

/** Answers all of these, if they are still open and as they were seen, and otherwise none. */
export async function answerLot(
  site: Site,
  decider: Decider,
  { answer, ids, count, seen }: Answer & Pick<BulkOutlook, "ids" | "count" | "seen">,
): Promise<number> {
  const found = await openAmong(site, ids);
  const decisions = found.map(({ item }) => decisionBy(decider, item, { answer }));
  if (found.length !== count || selectionOf(found).seen !== seen) {
    throw new Conflict(
      "These are not the items that you saw, so nothing was answered. Look at the inbox again.",
    );
  }
  await store(site.home.table, decisions);
  return decisions.length;
}

async function openAmong({ home: { table } }: Site, ids: readonly string[]): Promise<Found[]> {
  const items = await getById<InboxItem>(table, ids.filter(isItemId), itemKey);
  return foundAmong(table, [...items.values()], {});
}

function selectionOf(found: readonly Found[]): Selection {
  const selection = new Selection();
  for (const one of found) selection.add(one);
  return selection;
}

function consequenceOf(items: readonly InboxItem[], answer: Decision["answer"]): string {
  const deeds = ITEM_KINDS.flatMap((kind) => {
    const own = items.filter((item) => item.kind === kind);
    const [verb, noun] = DEEDS[kind][answer];
    const held = own.reduce((sum, item) => sum + (item.kind === "held" ? item.count : 0), 0);
    const size = held > 0 ? ` on ${counting(held, "change")}` : "";
    return own.length > 0 ? `${verb} ${counting(own.length, noun)}${size}` : [];
  });
  if (deeds.length === 0) return "There is nothing here that you can answer so.";
  const releases = items.flatMap((item) =>
    item.kind === "held" && answer === "approve" ? RELEASES[item.hazard] : [],
  );
  const whole = `This ${new Intl.ListFormat("en").format(deeds)}.`;
  return [whole, ...new Set(releases), "The next run acts on it."].join(" ");
}
