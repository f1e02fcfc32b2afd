import { secondsOf } from "../../functions/config/interval.ts";
import { boundaryOf } from "../../functions/model/calendar.ts";
import { RejoinError } from "../../functions/model/errors.ts";
import { forget } from "../../functions/operations/forget/forget.ts";
import { type JournalFilter, readJournal } from "../../functions/operations/journal/journal.ts";
import { patiently } from "../../functions/operations/patience.ts";
import { actorOf } from "../actor.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { printJson, printLines, toJson } from "../terminal.ts";
import { forgottenLines, journalLines } from "../views/journal.ts";

interface JournalOptions extends GlobalOptions, Omit<JournalFilter, "since" | "kinds"> {
  readonly since?: string;
  readonly kind?: JournalFilter["kinds"];
  readonly jsonl?: boolean;
}

export function journalCommand(options: JournalOptions): Promise<void> {
  const { since, kind, json, jsonl } = options;
  const filter = {
    ...options,
    kinds: kind,
    since: since === undefined ? undefined : timeIn(since),
  };
  return withSite(options, (site) => {
    const entries = readJournal(site, filter, { brief: !json && !jsonl });
    if (json) return printJson({ entries });
    return printLines(jsonl ? asJson(entries) : journalLines(entries));
  });
}

export function forgetCommand(query: string, options: GlobalOptions): Promise<void> {
  return withSite(options, async (site) => {
    const by = await actorOf(site);
    const forgotten = await patiently(() => forget(site, query, by));
    await (options.json ? printJson(forgotten) : printLines(forgottenLines(forgotten)));
  });
}

async function* asJson(entries: AsyncIterable<object>): AsyncGenerator<string> {
  for await (const entry of entries) yield toJson(entry);
}

function timeIn(text: string): number {
  if (/^\d+[smhd]$/.test(text)) return Date.now() - secondsOf(text) * 1000;
  try {
    return boundaryOf(text, undefined, "start");
  } catch (cause) {
    throw new RejoinError(
      "--since takes a time such as 2h or 7d, a day such as 2030-01-31, or an instant with an offset.",
      { cause },
    );
  }
}
