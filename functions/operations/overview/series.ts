import { listActivity } from "../../store/records/activity.ts";
import type { Table } from "../../store/table.ts";
import { totalOf } from "../runs/history.ts";
import { sumOf } from "../runs/progress.ts";
import type { Series } from "../shapes/overview.ts";

/** By the hours that a series covers. */
const STEP_MINUTES = { 1: 5, 6: 10, 24: 30 } as const;

export type Hours = keyof typeof STEP_MINUTES;

export async function seriesOf(table: Table, hours: Hours, now: number): Promise<Series> {
  const step = STEP_MINUTES[hours] * 60_000;
  const length = (hours * 60) / STEP_MINUTES[hours];
  const start = now - (now % step) - (length - 1) * step;
  const windows = await listActivity(table);
  const points = Array.from({ length }, (_, index) => {
    const from = start + index * step;
    const within = windows.filter((window) => window.from >= from && window.from < from + step);
    const lags = within.flatMap(({ lagSeconds }) => lagSeconds ?? []);
    return {
      from: new Date(from).toISOString(),
      imported: sumOf(within.map((window) => totalOf(window, "imported"))),
      exported: sumOf(within.map((window) => totalOf(window, "exported"))),
      lagSeconds: lags.length > 0 ? Math.max(...lags) : undefined,
    };
  });
  return { stepSeconds: step / 1000, points };
}
