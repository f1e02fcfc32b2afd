import type { Report, RunRecord } from "../../model/run.ts";

const FIRST_REST_MS = 2000;
const LONGEST_REST_MS = 15 * 60_000;

export interface Facts {
  readonly now: number;
  readonly last: RunRecord | undefined;
  /** The digest of the topology in force. */
  readonly topology: string;
  readonly hasDecisions: boolean;
  /** The connector that was just polled, unless it is paused. */
  readonly connector?: {
    readonly name: string;
    readonly awaitsRun: boolean;
    readonly isBack?: boolean;
  };
}

/** Why a run should start, given that none is under way. An idle system has no reason. */
export function dueReason({ now, last, topology, hasDecisions, connector }: Facts) {
  if (!last) return "there has been no run";
  const { report, dueAt } = last;
  if (!report) return "the last run was cut off";
  if (last.topology !== topology) return "the topology has changed";
  if (dueAt !== undefined && dueAt <= now) return "the last run left work";
  // What has just failed waits for its time, or every poll would start a run that fails.
  if (report.error) return undefined;
  if (hasDecisions) return "a person has decided something";
  const lastTime = connector && report.connectors[connector.name];
  if (!connector) return undefined;
  if (lastTime?.error) return connector.isBack ? `${connector.name} is back` : undefined;
  if (lastTime?.skipped) return `the last run skipped ${connector.name}`;
  return connector.awaitsRun ? `${connector.name} has changed` : undefined;
}

/** When the work that a run has left should be tried again, if time alone can help. */
export function nextDue(
  record: RunRecord,
  report: Report,
  /** Of a failed object, or a date of someone's. */
  nextRetry: number | undefined,
  now: number,
) {
  const { request, failuresBefore, startedAt } = record;
  if (report.status === "failed")
    return now + Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** failuresBefore);
  if (report.stopped || report.plan?.refused || request.phases || !request.provision) return now;
  if (request.undo) return now;
  // A retry that was due and did not happen is blocked, and must not start a run at every poll.
  return nextRetry !== undefined && nextRetry < startedAt ? now + LONGEST_REST_MS : nextRetry;
}

/** When the oldest work that is still undone was noticed: by a poll, or before a run that left some. */
export function lagSince(
  last: RunRecord | undefined,
  noticed: readonly (number | undefined)[],
): number | undefined {
  const isUnfinished = last && leftWork(last.report);
  const times = [...noticed, isUnfinished ? last.since : undefined].filter(
    (time) => time !== undefined,
  );
  return times.length > 0 ? Math.min(...times) : undefined;
}

function leftWork(report: Report | undefined): boolean {
  if (!report || report.status === "failed") return true;
  return Object.values(report.connectors).some(({ waiting }) => waiting !== undefined);
}
