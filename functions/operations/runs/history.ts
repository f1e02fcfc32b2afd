import type { Undo } from "../../model/reversal.ts";
import type { Effect, RunRecord, RunRequest } from "../../model/run.ts";
import type { Activity } from "../../store/records/activity.ts";
import { getManifest } from "../../store/records/manifest.ts";
import { findRun, latestRuns } from "../../store/records/runs.ts";
import type { Table } from "../../store/table.ts";
import { keptSince } from "../journal/journal.ts";
import { badCursor } from "../paging.ts";
import { NotFound } from "../refusals.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { RunDetail, RunSummary } from "../shapes/runs.ts";
import type { Site } from "../site.ts";
import { type ShownRun, showRun, withRunning } from "../status.ts";
import { counting } from "../texts.ts";
import { phasesOf } from "./progress.ts";

const NOT_ENDED = "It has not ended yet.";

/** Newest first. */
export async function runHistory(
  { home }: Site,
  { after, limit }: Paging,
): Promise<Page<RunSummary>> {
  if (after !== undefined && !/^\d{1,9}$/.test(after)) throw badCursor();
  await getManifest(home.table);
  const before = after === undefined ? undefined : Number(after);
  const { records, running } = await withRunning(home, () =>
    latestRuns(home.table, limit + 1, before),
  );
  return {
    items: records.slice(0, limit).map((record) => summaryOf(showRun(record, running(record)))),
    next: records.length > limit ? String(records[limit - 1]?.epoch) : undefined,
  };
}

/** `isWaiting` tells of a run that has been started, and is not in the history yet. */
export async function runDetail(
  site: Site,
  run: string,
  isWaiting: (run: string) => Promise<boolean>,
): Promise<RunDetail> {
  const { home } = site;
  if (!(await findRun(home.table, run)) && (await isWaiting(run))) {
    return { run, status: "waiting", title: "Run", errors: [], undo: { refusal: NOT_ENDED } };
  }
  const { records: record, running } = await withRunning(home, () => runNamed(home.table, run));
  const shown = showRun(record, running(record));
  const isRunning = shown.status === "running";
  return {
    ...summaryOf(shown),
    report: record.report,
    phases: isRunning ? await phasesOf(site, record) : undefined,
    undo: isRunning ? { refusal: NOT_ENDED } : undoOf(site, record),
  };
}

export async function runNamed(table: Table, run: string): Promise<RunRecord> {
  const record = await findRun(table, run);
  if (record) return record;
  throw new NotFound(`The history has no run ${run}.`);
}

export function summaryOf({ run, status, startedAt, request, report }: ShownRun): RunSummary {
  const failures = Object.entries(report?.connectors ?? {}).flatMap(([name, { error }]) =>
    error ? `${name}: ${error}` : [],
  );
  return {
    run,
    status,
    title: titleOf(request),
    by: request.by ?? request.undo?.by,
    startedAt,
    seconds: report?.seconds,
    imported: report && totalOf(report, "imported"),
    exported: report && totalOf(report, "exported"),
    errors: failures.concat(report?.error ?? []),
  };
}

export function titleOf({
  undo,
  plan,
  mode,
  scheduled,
  connectors,
  provision,
}: RunRequest): string {
  if (undo) return `Undo of ${undo.run}`;
  if (plan) return "Run of a saved plan";
  const kind = mode === "full" ? "Full run" : scheduled ? "Scheduled run" : "Run";
  const parts = [
    kind,
    connectors && `of ${connectors.join(", ")}`,
    !provision && "without provisioning",
  ];
  return parts.filter(Boolean).join(" ");
}

export function totalOf(
  { connectors }: Pick<Activity, "connectors">,
  way: "imported" | "exported",
  only?: Effect,
): number {
  const counts = Object.values(connectors).flatMap((each) =>
    only ? each[way][only] : Object.values(each[way]),
  );
  return counts.reduce((sum, count) => sum + count, 0);
}

function undoOf({ topology }: Site, { startedAt, report }: RunRecord): RunDetail["undo"] {
  if (startedAt < keptSince(topology, Date.now())) {
    return {
      refusal: "It is older than the journal is kept, so what it overwrote is no longer known.",
    };
  }
  // What a run wrote before it failed may not have been counted.
  const counted = report?.status === "failed" ? undefined : report;
  if (counted && totalOf(counted, "exported") === 0) {
    return { refusal: "It wrote to no connected system." };
  }
  const accounts = counted ? counting(totalOf(counted, "exported"), "account") : "accounts";
  const restores = `This takes back what the run wrote to ${accounts}, except what was edited since, and holds them in the inbox so that the next run does not redo it.`;
  const created = counted && totalOf(counted, "exported", "added");
  const withFate = (fate: string) =>
    created === 0
      ? restores
      : `${restores} Those that it created${created ? ` (${created.toLocaleString("en")})` : ""} are ${fate}.`;
  const consequences: Record<Undo["created"], string> = {
    keep: withFate("kept"),
    disable: withFate("disabled"),
    delete: withFate("deleted"),
  };
  return { consequences };
}
