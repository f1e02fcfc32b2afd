import { nextDue } from "../../engine/follow-up/due.ts";
import { DAY_MS } from "../../model/calendar.ts";
import { pipelineOf } from "../../model/census.ts";
import { connectorOf } from "../../model/ids.ts";
import type { ConnectorReport, Report } from "../../model/run.ts";
import { addActivity } from "../../store/records/activity.ts";
import { clearHeadway } from "../../store/records/headway.ts";
import { scanInbox } from "../../store/records/inbox.ts";
import { expireJournal } from "../../store/records/journal.ts";
import { releaseLease } from "../../store/records/lease.ts";
import { getReadState } from "../../store/records/reads.ts";
import { forgetOlder } from "../../store/records/recent.ts";
import { getRun, putRun } from "../../store/records/runs.ts";
import { nextTimer } from "../../store/records/timers.ts";
import { pendingTurns } from "../advance.ts";
import { ANNOUNCE_AGAIN_MS, announce } from "../announce/announce.ts";
import type { Context } from "../batch/batch.ts";
import { type Absences, absencesIn, obstacleTo } from "../batch/obstacles.ts";
import { effectCounts, identityCounts, provisionalCounts } from "../ledger/tally.ts";
import type { Progress } from "../payload.ts";
import { reportOnPlan, tidyPlans } from "../plan/stored-plan.ts";
import { planFullReads } from "../poll/after-load.ts";
import { messageIn } from "../run/failure.ts";
import { contextFor } from "../run/open-context.ts";
import { includesPhase } from "../run/request.ts";
import { topologyInForce } from "../run/retired.ts";
import type { Runtime } from "../runtime.ts";
import { PHASES } from "../schedule.ts";
import { closingCensus } from "./census.ts";

const PERSISTENT_ATTEMPTS = 3;

/** Sums the run up, enters that in the history, and gives the lease back, however the run ended. */
export async function report(runtime: Runtime, progress: Progress): Promise<Report> {
  const { run, counts, down, failure, stopped } = progress;
  const { table } = runtime.home;
  try {
    const context = contextFor(runtime, run, await topologyInForce(table, runtime.topology));
    // A connector that was resumed just now was still left out of this run.
    const absences = new Map(progress.absences ?? (await absencesIn(context, down)));
    const record = await getRun(table, run.epoch);
    const { open, items, persistent, nextRetry } = await surveyInbox(context, absences);
    const hasFailed = failure !== undefined || down.length > 0;
    const plan = await reportOnPlan(context);
    const needsPerson = [...Object.values(open), plan?.refused ?? 0].some((count) => count > 0);
    const announcement = await announce(context);
    const now = runtime.now();
    const summary: Report = {
      run: run.id,
      status: hasFailed ? "failed" : needsPerson ? "attention" : "ok",
      identities: identityCounts(counts),
      connectors: await reportConnectors(context, progress, absences),
      inbox: open,
      persistentErrors: persistent,
      seconds: (now - (record?.startedAt ?? now)) / 1000,
      lagSeconds: (now - (record?.since ?? now)) / 1000,
      stopped,
      announcement,
      plan,
      error: failure && messageIn(failure),
    };
    await planFullReads(context, summary, record?.census);
    await tidyPlans(context);
    await clearHeadway(table);
    await forgetOlder(table, now);
    await addActivity(table, run.epoch, now, summary);
    const expiry = await enforceRetention(context);
    if (record) {
      const dueAt = nextDue(
        record,
        summary,
        [
          await nextTimer(table),
          expiry,
          announcement?.error ? now + ANNOUNCE_AGAIN_MS : undefined,
        ].reduce(earliest, nextRetry),
        now,
      );
      const census = { ...(await closingCensus(context, progress, record.census)), items };
      await putRun(table, { ...record, report: summary, dueAt, census });
    }
    return summary;
  } finally {
    await releaseLease(runtime.home, run.epoch);
  }
}

/** Removes what the journal may no longer keep, and says when a run should do so again. */
async function enforceRetention({ runtime, table, topology }: Context) {
  const keptMs = topology.journalSeconds * 1000;
  const oldest = await expireJournal(table, runtime.now() - keptMs);
  // A person's decision may enter an empty journal with no run to follow it.
  if (oldest === undefined) return runtime.now() + keptMs + DAY_MS;
  // An idle system would otherwise start a run for every entry that comes of age.
  return oldest + keptMs + Math.min(keptMs, DAY_MS);
}

function earliest(one: number | undefined, other: number | undefined): number | undefined {
  return one === undefined || other === undefined ? (one ?? other) : Math.min(one, other);
}

async function reportConnectors(context: Context, { counts, down }: Progress, absences: Absences) {
  const waiting = await reasonsToWait(context, absences);
  const reports = context.topology.connectors.map(async ({ name, settings }) => {
    const { fullRead } = await getReadState(context.table, name);
    const error = down.find(({ connector }) => connector === name)?.message;
    const provisional = provisionalCounts(counts, name);
    const summary: ConnectorReport = {
      imported: effectCounts(counts, `${name}/imported`),
      exported: effectCounts(counts, `${name}/exported`),
      provisional: settings.reverseJoin === "transient" ? provisional : undefined,
      error,
      skipped: error ? undefined : absences.get(name),
      readInFull: fullRead?.epoch === context.run.epoch ? fullRead.distrust : undefined,
      waiting: waiting.get(name),
    };
    return [name, summary];
  });
  return Object.fromEntries(await Promise.all(reports));
}

async function surveyInbox({ table }: Context, absences: Absences) {
  const open = { ambiguous: 0, held: 0, approval: 0, error: 0 };
  const byPipeline: Record<string, number> = {};
  let persistent = 0;
  let nextRetry: number | undefined;
  for await (const items of scanInbox(table)) {
    for (const item of items.filter(({ status }) => status === "open")) {
      open[item.kind]++;
      const pipeline = pipelineOf(item);
      byPipeline[pipeline] = (byPipeline[pipeline] ?? 0) + 1;
      if (item.kind === "approval") nextRetry = earliest(item.expiresAt, nextRetry);
      if (item.kind !== "error") continue;
      // An entry that cannot be used has no retry: it stays so until someone mends it.
      if (!item.retry || item.attempts >= PERSISTENT_ATTEMPTS) persistent++;
      if (!item.retry || absences.has(item.connector)) continue;
      nextRetry = earliest(item.retryAt, nextRetry);
    }
  }
  return { open, items: byPipeline, persistent, nextRetry };
}

async function reasonsToWait(context: Context, absences: Absences): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  for (const turn of await pendingTurns(context)) {
    const connector = connectorOf(turn.subject);
    if (absences.has(connector) || !includesPhase(context.run.request, PHASES[turn.step])) continue;
    const reason = await obstacleTo(context, turn, absences);
    if (reason) reasons.set(connector, reason);
  }
  return reasons;
}
