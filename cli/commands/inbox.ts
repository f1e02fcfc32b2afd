import { RejoinError } from "../../functions/model/errors.ts";
import type { Decision } from "../../functions/model/inbox.ts";
import { decideAll } from "../../functions/operations/inbox/bulk.ts";
import { decide } from "../../functions/operations/inbox/decide.ts";
import { InboxPage } from "../../functions/operations/inbox/page.ts";
import type { InboxFilter } from "../../functions/operations/inbox.ts";
import { actorOf } from "../actor.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { EXIT, printJson, printLines } from "../terminal.ts";
import { bulkLines, decisionLine, inboxLines } from "../views/inbox.ts";

const DEFAULT_LIMITS = { text: 50, json: 1000 };

interface DecideFlags extends GlobalOptions, InboxFilter {
  readonly with?: string;
  readonly count?: string;
  readonly seen?: string;
}

export function inboxCommand(
  flags: GlobalOptions & InboxFilter & { limit?: string },
): Promise<void> {
  const stated =
    flags.limit === "all" ? Number.POSITIVE_INFINITY : wholeNumber("--limit", flags.limit);
  const limit = stated ?? DEFAULT_LIMITS[flags.json ? "json" : "text"];
  return withSite(flags, async (site) => {
    const page = await InboxPage.open(site, flags, limit);
    if (flags.json) return printJson({ items: page.items() }, async () => page.extent);
    return printLines(inboxLines(page, { isFiltered: isFiltered(flags), isAll: flags.all }));
  });
}

export function decideCommand(
  ids: readonly string[],
  answer: Decision["answer"],
  flags: DecideFlags,
): Promise<void> {
  if (ids.length === 0) return decideAllCommand(answer, flags);
  if (isFiltered(flags) || flags.count !== undefined || flags.seen !== undefined) {
    throw new RejoinError("Give either ids, or a filter with --count, and not both.");
  }
  return withSite(flags, async (site) => {
    const items = await decide(site, ids, { answer, by: await actorOf(site), choice: flags.with });
    if (flags.json) return printJson({ item: ids.length === 1 ? items[0] : undefined, items });
    return printLines(items.map(decisionLine));
  });
}

function decideAllCommand(answer: Decision["answer"], flags: DecideFlags): Promise<void> {
  if (!isFiltered(flags) || flags.with !== undefined) {
    throw new RejoinError(
      "Give an item's id, or choose items with --kind, --connector or --text. --with needs an id.",
    );
  }
  const expected = { count: wholeNumber("--count", flags.count), seen: flags.seen };
  return withSite(flags, async (site) => {
    const outcome = await decideAll(site, flags, expected, { answer, by: await actorOf(site) });
    await (flags.json ? printJson(outcome) : printLines(bulkLines(outcome, answer)));
    if (outcome.left > 0) process.exitCode = EXIT.attention;
  });
}

function isFiltered({ kind, connector, text }: InboxFilter): boolean {
  return (kind ?? connector ?? text) !== undefined;
}

function wholeNumber(flag: string, typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(typed)) return Number(typed);
  throw new RejoinError(`${flag} takes a whole number from 1.`);
}
