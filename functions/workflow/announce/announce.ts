import type { AnnounceSettings } from "../../config/schema/announce.ts";
import { postTo } from "../../connectors/webhook.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Report } from "../../model/run.ts";
import { dropOutdatedMarks, markAnnounced, unannounced } from "../../store/records/announced.ts";
import { scanInbox } from "../../store/records/inbox.ts";
import type { Table } from "../../store/table.ts";
import type { Context } from "../batch/batch.ts";
import { Announcement, type WaitingItem } from "./message.ts";

export const ANNOUNCE_AGAIN_MS = 5 * 60_000;

/** Tells of the items that have begun to wait. They are marked only afterwards, so none is missed. */
export async function announce({ runtime, table, run }: Context): Promise<Report["announcement"]> {
  const { announce: settings, name } = runtime.topology;
  if (!settings || runtime.home.isThrowaway) return undefined;
  await dropOutdatedMarks(table);
  const message = new Announcement();
  for await (const items of newItems(table)) for (const item of items) message.add(item);
  if (message.size === 0) return undefined;
  try {
    await deliver(settings, message.toText(name, run.id, settings.summaries));
  } catch (error) {
    if (!(error instanceof RejoinError)) throw error;
    return { items: message.size, error: error.message };
  }
  for await (const items of newItems(table)) await markAnnounced(table, items);
  return { items: message.size };
}

async function* newItems(table: Table): AsyncGenerator<WaitingItem[]> {
  for await (const items of scanInbox(table)) {
    const waiting = items.filter((item) => item.kind !== "error");
    yield await unannounced(
      table,
      waiting.filter(({ status }) => status === "open"),
    );
  }
}

async function deliver({ webhook, sns }: AnnounceSettings, text: string): Promise<void> {
  if (webhook) await postTo(webhook, text);
  if (sns) await (await import("../../connectors/aws/topic.ts")).publishTo(sns, text);
}
