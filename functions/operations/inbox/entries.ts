import { type Decision, type InboxItem, ITEM_KINDS } from "../../model/inbox.ts";
import { getDecisions, getItem, isItemId, rangesOf } from "../../store/records/inbox.ts";
import type { Item } from "../../store/table.ts";
import { type Found, foundAmong, type InboxFilter, show } from "../inbox.ts";
import { collect, stretchesOf } from "../paging.ts";
import { Conflict, NotFound } from "../refusals.ts";
import type { AnswerOffer, InboxEntry } from "../shapes/inbox.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { Site } from "../site.ts";
import { store } from "./decide.ts";
import { digestOfItem, entryOf } from "./entry.ts";
import { type Decider, decisionBy } from "./offers.ts";
import { detailed } from "./page.ts";
import { checkFilter } from "./selection.ts";

export async function lookThroughInbox(
  site: Site,
  filter: InboxFilter,
  { after, limit }: Paging,
): Promise<Page<Found>> {
  const { table } = site.home;
  await checkFilter(site, filter);
  async function pick(stored: readonly Item[]) {
    const items = stored.map(({ value }): InboxItem => JSON.parse(value));
    const found = new Map(
      (await foundAmong(table, items, filter)).map((one) => [one.item.id, one]),
    );
    return stored.flatMap((item) => {
      const one = found.get(item.sort);
      return one ? [[item, one] as const] : [];
    });
  }
  return collect(stretchesOf(table, rangesOf(filter.kind ?? ITEM_KINDS), after, pick), limit);
}

export async function inboxEntries(
  site: Site,
  decider: Decider,
  filter: InboxFilter,
  paging: Paging,
): Promise<Page<InboxEntry>> {
  const { items, next } = await lookThroughInbox(site, filter, paging);
  const details = await detailed(site, items);
  return {
    items: items.map(({ item, shown }, index) => entryOf(decider, item, details[index] ?? shown)),
    next,
  };
}

export async function inboxEntry(site: Site, decider: Decider, id: string): Promise<InboxEntry> {
  const item = await itemWithId(site, id);
  return soleEntry(site, decider, item, (await getDecisions(site.home.table, [item])).get(id));
}

/** Stores the answer for the next run, provided that the item is as it was seen. */
export async function answerEntry(
  site: Site,
  decider: Decider,
  id: string,
  { seen, ...answer }: Pick<AnswerOffer, "answer" | "choice"> & Pick<InboxEntry, "seen">,
): Promise<InboxEntry> {
  const item = await itemWithId(site, id);
  const decision = decisionBy(decider, item, answer);
  if (seen !== digestOfItem(item)) {
    throw new Conflict("The item has changed, so nothing was answered. Look at it again.");
  }
  const { table } = site.home;
  const others = (await getDecisions(table, [item]))
    .get(id)
    ?.filter(({ by }) => by !== decider.name);
  await store(table, [decision]);
  // It is not read again, since a run may have settled it by now.
  return soleEntry(site, decider, item, [decision, ...(others ?? [])]);
}

async function soleEntry(
  site: Site,
  decider: Decider,
  item: InboxItem,
  pending?: readonly Decision[],
) {
  const shown = show(item, pending);
  const [details = shown] = await detailed(site, [{ item, shown }]);
  return entryOf(decider, item, details);
}

async function itemWithId({ home }: Site, id: string): Promise<InboxItem> {
  const item = isItemId(id) ? await getItem(home.table, id) : undefined;
  if (item) return item;
  throw new NotFound(
    "The inbox has no such item. It has been settled, has expired, or has changed and got a new id.",
  );
}
