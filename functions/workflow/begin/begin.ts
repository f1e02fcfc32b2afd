import { lagSince } from "../../engine/follow-up/due.ts";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { WORK_PHASES } from "../../model/run.ts";
import { WHOLE_INBOX } from "../../model/work.ts";
import { pausedConnectors } from "../../store/records/connectors.ts";
import { acquireLease } from "../../store/records/lease.ts";
import { getManifest } from "../../store/records/manifest.ts";
import { getReadState, noticedAt } from "../../store/records/reads.ts";
import { latestRuns, putRun } from "../../store/records/runs.ts";
import { listName, listsWithWork, moveWork } from "../../store/records/work.ts";
import { advance, pendingTurns } from "../advance.ts";
import type { Context } from "../batch/batch.ts";
import { applyDirectives } from "../manual-joins/apply.ts";
import type { Progress, Run } from "../payload.ts";
import { takeUpPlan } from "../plan/stored-plan.ts";
import { inheritedCensus } from "../report/census.ts";
import { leaseEnd, openContext } from "../run/open-context.ts";
import { includesPhase, parseRequest } from "../run/request.ts";
import type { Runtime } from "../runtime.ts";
import { PHASES } from "../schedule.ts";
import { takeUpUndo } from "../undo/retrace.ts";
import { applyDecisions } from "./decisions.ts";
import { takeUpTopology } from "./topology-change.ts";

/** What an earlier run left is decided afresh: an account that it did not create may exist by now. */
const CARRIED_OVER = [
  ["provision", "reverseJoin"],
  ["create", "reverseJoin"],
  ["postponed", "leave"],
  ["refusedCreations", "reverseJoin"],
  ["refusedUpdates", "update"],
  ["refusedRestorations", "restore"],
  ["refusedReferences", "restoreReferences"],
] as const;

export interface Start {
  /** The name of the execution, which becomes the id of the run. */
  readonly execution: string;
  readonly input: unknown;
}

/** Takes the lease, turns what has changed since the last run into work, and picks the first step. */
export async function begin(runtime: Runtime, { execution, input }: Start): Promise<Progress> {
  const { home, topology } = runtime;
  const request = parseRequest(input, topology);
  // State from a later release is refused before anything is written to it.
  await getManifest(home.table);
  const epoch = await acquireLease(home, execution, runtime.now(), leaseEnd(runtime));
  const run: Run = { id: execution, epoch, tick: 0, topology: topology.digest, request };
  try {
    await enterInHistory(runtime, run);
    await takeUpTopology(runtime, run);
    const context = await openContext(runtime, run);
    noteStarter(context);
    await takeUpPlan(context);
    // An undo writes nothing else, so what people have asked for waits for the next run.
    if (!request.undo) {
      await applyDecisions(context);
      await applyDirectives(context);
    }
    await refuseToOvertake(context);
    await takeUpUndo(context);
    await requestFirstSteps(context);
    return await advance(runtime, { run, counts: context.tally.counts, down: [], events: 0 });
  } catch (error) {
    // A failure of this state has no run to report on, so it is passed on as progress instead.
    const failure = { Error: "BeginFailed", Cause: messageOf(error) };
    return { run, phase: "Report", jobs: [], counts: {}, down: [], events: 0, failure };
  }
}

async function enterInHistory({ home: { table }, topology, now }: Runtime, run: Run) {
  const paused = await pausedConnectors(table);
  const active = topology.connectors.filter(({ name }) => !paused.includes(name));
  const states = await Promise.all(active.map(({ name }) => getReadState(table, name)));
  const [last] = await latestRuns(table, 1);
  const startedAt = now();
  const since = lagSince(last, states.map(noticedAt)) ?? startedAt;
  const failuresBefore = last?.report?.status === "failed" ? last.failuresBefore + 1 : 0;
  const { id, epoch, request } = run;
  await putRun(table, {
    id,
    epoch,
    request,
    topology: run.topology,
    startedAt,
    since,
    failuresBefore,
    census: inheritedCensus(last),
  });
}

function noteStarter({ run: { request }, ledger }: Context): void {
  const { by, mode } = request;
  if (by) ledger.note({ kind: "decision", by, action: "start", about: `a ${mode} run` });
}

/** A phase relies on those before it. Without them it could export half of a change of rules. */
async function refuseToOvertake(context: Context): Promise<void> {
  const first = WORK_PHASES.findIndex((phase) => includesPhase(context.run.request, phase));
  const earlier = WORK_PHASES.slice(0, first);
  const overtaken = (await pendingTurns(context)).find(
    ({ step }) => step !== "poll" && step !== "recheck" && earlier.includes(PHASES[step]),
  );
  if (!overtaken) return;
  throw new RejoinError(
    `${PHASES[overtaken.step]} has work for ${overtaken.subject} that must come first. Include that phase.`,
  );
}

async function requestFirstSteps({ table, run, topology, ledger }: Context): Promise<void> {
  const pending = await listsWithWork(table);
  if (includesPhase(run.request, "Poll")) {
    for (const { name } of topology.connectors) {
      if (!pending.has(listName("poll", name))) ledger.request("poll", name);
    }
    for (const { id } of topology.spaces) {
      for (const [from, to] of CARRIED_OVER) {
        if (pending.has(listName(from, id)))
          await moveWork(table, listName(from, id), listName(to, id));
      }
    }
  }
  if (includesPhase(run.request, "Stage")) ledger.request("recheck", WHOLE_INBOX, "due");
  await ledger.commit();
}
