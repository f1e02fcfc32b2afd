import { lagSince } from "../engine/follow-up/due.ts";
import type { Report, RunRecord, RunRequest } from "../model/run.ts";
import type { Home } from "../store/home.ts";
import { getHealth, pausedConnectors } from "../store/records/connectors.ts";
import { leaseHolder } from "../store/records/lease.ts";
import { getManifest } from "../store/records/manifest.ts";
import { getReadState, noticedAt } from "../store/records/reads.ts";
import { latestRuns } from "../store/records/runs.ts";
import { getLastVerification } from "../store/records/verification.ts";
import { listInbox, type ShownItem } from "./inbox.ts";
import type { Site } from "./site.ts";

export interface ShownRun {
  readonly run: string;
  readonly status: Report["status"] | "running" | "interrupted";
  readonly startedAt: string;
  readonly request: RunRequest;
  readonly report?: Report;
}

export interface ConnectorStatus {
  readonly paused: boolean;
  /** The last poll that succeeded. */
  readonly polledAt?: string;
  /** Why the latest poll failed, or the last run could not write. */
  readonly error?: string;
  readonly queuedMessages: number;
}

export interface Status {
  readonly status: Report["status"];
  readonly lastRun?: ShownRun;
  /** How long the oldest work that is known and not done has waited. */
  readonly lagSeconds: number;
  readonly openItems: number;
  /** The same, by kind. */
  readonly inbox: Report["inbox"];
  readonly verified?: { readonly at: string; readonly status: string; readonly drifted: number };
  readonly connectors: Record<string, ConnectorStatus>;
}

/** The history, newest first. */
export async function listRuns({ home }: Site, limit: number): Promise<ShownRun[]> {
  await getManifest(home.table);
  const { records, running } = await withRunning(home, () => latestRuns(home.table, limit));
  return records.map((record, index) => showRun(record, index === 0 && running(record)));
}

/** The lease is read before and after, so a run that begins or ends meanwhile is not taken for cut off. */
export async function withRunning<Records>(home: Home, read: () => Promise<Records>) {
  const before = await leaseHolder(home, Date.now());
  const records = await read();
  const holders = [before, await leaseHolder(home, Date.now())];
  return { records, running: ({ id }: RunRecord) => holders.includes(id) };
}

/** Without `counted`, it counts the open items. */
export async function status(site: Site, counted?: Report["inbox"]): Promise<Status> {
  const { table } = site.home;
  const [lastRun] = await listRuns(site, 1);
  const names = site.topology.connectors.map(({ name }) => name);
  const paused = await pausedConnectors(table);
  const health = await getHealth(table, names);

  const connectors: Record<string, ConnectorStatus> = {};
  const noticed = [];
  for (const name of names) {
    const state = await getReadState(table, name);
    const { polledAt, error } = health.get(name) ?? {};
    if (!paused.includes(name)) noticed.push(noticedAt(state));
    connectors[name] = {
      paused: paused.includes(name),
      polledAt: polledAt === undefined ? undefined : new Date(polledAt).toISOString(),
      error: error ?? lastRun?.report?.connectors[name]?.error,
      queuedMessages: (state.queued ?? []).reduce((sum, poll) => sum + poll.count - poll.staged, 0),
    };
  }

  const inbox = counted ?? (await countKinds(listInbox(site)));
  const openItems = Object.values(inbox).reduce((sum, count) => sum + count);
  const [last] = await latestRuns(table, 1);
  const verified = await getLastVerification(table);
  const now = Date.now();
  const hasFailed =
    lastRun?.status === "failed" ||
    lastRun?.status === "interrupted" ||
    Object.values(connectors).some(({ paused, error }) => error && !paused);
  return {
    status: hasFailed ? "failed" : openItems > 0 ? "attention" : "ok",
    lastRun,
    lagSeconds: Math.max(0, now - (lagSince(last, noticed) ?? now)) / 1000,
    openItems,
    inbox,
    verified: verified && { ...verified, at: new Date(verified.at).toISOString() },
    connectors,
  };
}

export async function countKinds(items: AsyncIterable<ShownItem> | Iterable<ShownItem>) {
  const counts = { ambiguous: 0, held: 0, approval: 0, error: 0 };
  for await (const { kind } of items) counts[kind]++;
  return counts;
}

export function showRun(
  { id, startedAt, request, report }: RunRecord,
  isRunning: boolean,
): ShownRun {
  const status = report?.status ?? (isRunning ? "running" : "interrupted");
  return { run: id, status, startedAt: new Date(startedAt).toISOString(), request, report };
}
