import { connectorOf } from "../model/ids.ts";
import { NOT_RESTORED, type Undo } from "../model/reversal.ts";
import type { Report, RunRequest } from "../model/run.ts";
import { hasDecisions, scanInbox } from "../store/records/inbox.ts";
import { getManifest } from "../store/records/manifest.ts";
import { listName, listsWithWork } from "../store/records/work.ts";
import { isRestoring } from "../workflow/schedule.ts";
import { startOf } from "../workflow/undo/undoable.ts";
import { findItems, type ShownItem } from "./inbox.ts";
import type { ShownEntry } from "./journal/entries.ts";
import { readJournal } from "./journal/journal.ts";
import { plan } from "./plan/plan.ts";
import type { RunOptions } from "./run.ts";
import type { Site } from "./site.ts";

/** One write that takes something back. An account may need several. */
interface Restored {
  readonly connector: string;
  /** Its DN before this write, or else its anchor. */
  readonly name: string;
  readonly type: Extract<ShownEntry, { kind: "write" }>["type"];
  readonly newName?: string;
  readonly attributes: NonNullable<ShownEntry["changes"]>;
}

export interface NotRestored {
  readonly connector: string;
  readonly name?: string;
  readonly reason: string;
  /** The inbox item under which it is tried again. */
  readonly item?: string;
}

/** What an undo did, or would do. The lists can be long, so each is read as it is used, until `close`. */
export interface Undoing {
  readonly report: Report;
  /** An undo writes nothing else. Whether that has left changes for the next run. */
  readonly othersWait: boolean;
  restored(): AsyncIterable<Restored>;
  notRestored(): AsyncIterable<NotRestored>;
  holds(): AsyncIterable<ShownItem>;
  close(): Promise<void>;
}

/** Takes a run back. `start` does a run where the site lives: in this process, or on its stack. */
export async function undo(
  site: Site,
  wish: Undo,
  start: (request: Partial<RunRequest>) => Promise<Report>,
): Promise<Undoing> {
  await checkUndoable(site, wish);
  return outcomeOf(site, wish, await start({ undo: wish }), async () => {});
}

/** The same as a plan, which changes neither a connected system nor the state. */
export async function previewUndo(
  site: Site,
  wish: Undo,
  options: Pick<RunOptions, "onProgress"> = {},
): Promise<Undoing> {
  await checkUndoable(site, wish);
  const { copy, report, close } = await plan(site, { ...options, undo: wish });
  return outcomeOf(copy, wish, report, close);
}

/** The run would find this too, but would stay in the history as one that failed. */
async function checkUndoable({ home, topology }: Site, { run }: Undo): Promise<void> {
  await getManifest(home.table);
  await startOf(home.table, topology, run, Date.now());
}

async function outcomeOf(site: Site, wish: Undo, report: Report, close: Undoing["close"]) {
  const { home, topology } = site;
  const since = await startOf(home.table, topology, report.run, Date.now());
  const entries = (kind: ShownEntry["kind"]) =>
    readJournal(site, { run: report.run, since, kinds: [kind] });
  const lists = await listsWithWork(home.table);
  const othersWait =
    (await hasDecisions(home.table)) ||
    topology.spaces.some(
      ({ id }) => lists.has(listName("refusedUpdates", id)) || lists.has(listName("create", id)),
    );
  return {
    report,
    othersWait,
    restored: () => restoredIn(entries("write")),
    notRestored: () => notRestoredIn(site, entries("decision")),
    holds: () => holdsOf(site, wish),
    close,
  };
}

async function* restoredIn(entries: AsyncIterable<ShownEntry>): AsyncGenerator<Restored> {
  for await (const entry of entries) {
    if (entry.kind !== "write") continue;
    const { space = "", dn, anchor = "", type, newDn, changes = {} } = entry;
    yield {
      connector: connectorOf(space),
      name: dn ?? anchor,
      type,
      newName: newDn,
      attributes: changes,
    };
  }
}

async function* notRestoredIn(
  { home }: Site,
  entries: AsyncIterable<ShownEntry>,
): AsyncGenerator<NotRestored> {
  for await (const entry of entries) {
    if (entry.kind !== "decision" || entry.action !== NOT_RESTORED) continue;
    const { space = "", dn, anchor, about } = entry;
    yield { connector: connectorOf(space), name: dn ?? anchor, reason: about };
  }
  for await (const items of scanInbox(home.table)) {
    for (const item of items) {
      if (item.kind !== "error" || !item.retry || !isRestoring(item.retry.step)) continue;
      yield { connector: item.connector, reason: item.summary, item: item.id };
    }
  }
}

async function* holdsOf(site: Site, { run }: Undo): AsyncGenerator<ShownItem> {
  for await (const page of findItems(site, { kind: ["held"] })) {
    for (const { item, shown } of page)
      if (item.kind === "held" && item.undone === run) yield shown;
  }
}
