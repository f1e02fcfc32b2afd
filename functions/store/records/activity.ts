import type { ConnectorReport, Effect, Report } from "../../model/run.ts";
import type { Table } from "../table.ts";
import { getOne, put, remove, scan } from "./json.ts";

const PARTITION = "activity";
export const WINDOW_MS = 5 * 60_000;
const KEPT_MS = 24 * 60 * 60_000;
const EFFECTS: readonly Effect[] = ["added", "modified", "renamed", "deleted"];

type Traffic = Pick<ConnectorReport, "imported" | "exported">;

/** What the runs that ended in one window of time saw and wrote, by connector. */
export interface Activity {
  readonly from: number;
  /** The last run that was counted, so that a report made twice counts once. */
  readonly epoch: number;
  readonly connectors: Readonly<Record<string, Traffic>>;
  /** The longest of those runs. */
  readonly lagSeconds?: number;
}

export async function addActivity(table: Table, epoch: number, now: number, report: Report) {
  const busy = Object.entries(report.connectors).filter(([, { imported, exported }]) =>
    EFFECTS.some((effect) => imported[effect] + exported[effect] > 0),
  );
  if (busy.length === 0) return;
  const from = now - (now % WINDOW_MS);
  const key = { partition: PARTITION, sort: sortOf(from) };
  const known = await getOne<Activity>(table, key);
  if (known?.epoch === epoch) return;

  const connectors = { ...known?.connectors };
  for (const [name, { imported, exported }] of busy) {
    const before = connectors[name];
    connectors[name] = {
      imported: sum(imported, before?.imported),
      exported: sum(exported, before?.exported),
    };
  }
  const [oldest = []] = known ? [] : await table.query([{ partition: PARTITION, limit: 300 }]);
  const expired = oldest.filter(({ sort }) => sort < sortOf(now - KEPT_MS));
  const lagSeconds = Math.max(report.lagSeconds, known?.lagSeconds ?? 0);
  await table.write([put(key, { from, epoch, connectors, lagSeconds }), ...expired.map(remove)]);
}

/** The windows in which anything happened, oldest first, for about a day back. */
export async function listActivity(table: Table): Promise<Activity[]> {
  const windows = [];
  for await (const page of scan<Activity>(table, { partition: PARTITION })) windows.push(...page);
  return windows;
}

function sum(counts: Record<Effect, number>, more: Record<Effect, number> | undefined) {
  const total = { ...counts };
  for (const effect of EFFECTS) total[effect] += more?.[effect] ?? 0;
  return total;
}

function sortOf(time: number): string {
  return new Date(time).toISOString();
}
