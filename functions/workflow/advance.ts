import type { Topology } from "../config/topology.ts";
import { RejoinError } from "../model/errors.ts";
import { LANES } from "../model/ids.ts";
import { oncePer } from "../model/once-per.ts";
import { lanesWithWork, listName, listsWithWork } from "../store/records/work.ts";
import type { Context } from "./batch/batch.ts";
import { type Absences, absencesIn, obstacleTo } from "./batch/obstacles.ts";
import { sumOf } from "./ledger/tally.ts";
import type { Job, JobResult, Progress } from "./payload.ts";
import { messageIn } from "./run/failure.ts";
import { openContext } from "./run/open-context.ts";
import type { Runtime } from "./runtime.ts";
import { PHASES, paceOf, type Turn, turnsOf } from "./schedule.ts";

// Upper bounds on what Step Functions records, with a retry or two.
const EVENTS_FOR_A_STEP = 20;
const EVENTS_FOR_A_JOB = 16;
/** Far more than the largest run takes. It ends one whose steps keep making work for each other. */
const MOST_STEPS = 20_000;

const listsOf = oncePer((topology: Topology) =>
  turnsOf(topology).map((turn) => ({ turn, list: listName(turn.step, turn.subject) })),
);

type Gathered = Pick<Progress, "run" | "counts" | "down" | "events">;

/** Gathers the results of the last step, and picks the next. */
export async function advance(
  runtime: Runtime,
  { results: answers = [], jobs: done = [], ...before }: Partial<Progress> & Gathered,
): Promise<Progress> {
  const results = answers.map((result, index) => blamingConnector(result, done[index]));
  const run = { ...before.run, tick: before.run.tick + 1 };
  const counts = sumOf([before.counts, ...results.map((result) => result.counts)]);
  const failed = [...before.down, ...results.flatMap((result) => result.down ?? [])];
  const down = [...new Map(failed.map((failure) => [failure.connector, failure])).values()];
  const events = before.events + EVENTS_FOR_A_STEP + results.length * EVENTS_FOR_A_JOB;
  const progress = { run, counts, down, events, jobs: [] };

  const failure = results.find((result) => result.failure)?.failure;
  if (failure) return { ...progress, phase: "Report", failure };
  const context = await openContext(runtime, run);
  const absences = await absencesIn(context, down);
  const jobs = await nextJobs(context, absences);
  if (!jobs[0]) return { ...progress, phase: "Report", absences: [...absences] };
  if (runtime.signal?.aborted) return { ...progress, phase: "Report", stopped: true };
  if (run.tick > MOST_STEPS) {
    throw new RejoinError(
      `${jobs[0].step} of ${jobs[0].subject} has not settled in ${MOST_STEPS} steps.`,
    );
  }
  if (events >= runtime.tuning.historyLimit) {
    // An execution's name has at most 80 characters.
    const continueAs = `${run.id.slice(0, 55)}-${run.epoch}-${run.tick}`;
    return { ...progress, events: 0, phase: "Continue", continueAs };
  }
  return { ...progress, phase: PHASES[jobs[0].step], jobs };
}

/** A poll that ran out of time or memory fails its connector, and the others carry on. */
function blamingConnector(result: JobResult, job: Job | undefined): JobResult {
  if (!result.failure || job?.step !== "poll") return result;
  return { down: { connector: job.subject, message: messageIn(result.failure) } };
}

export async function pendingTurns({ table, topology }: Context): Promise<Turn[]> {
  const pending = await listsWithWork(table);
  return listsOf(topology)
    .filter(({ list }) => pending.has(list))
    .map(({ turn }) => turn);
}

async function nextJobs(context: Context, absences: Absences): Promise<Job[]> {
  const polls: Job[] = [];
  for (const turn of await pendingTurns(context)) {
    if (polls.length > 0 && turn.step !== "poll") break;
    if (await obstacleTo(context, turn, absences)) continue;
    // Connectors are read side by side; everything else takes turns.
    if (turn.step !== "poll") return shardsOf(context, turn);
    polls.push({ ...turn, lanes: LANES });
  }
  return polls;
}

async function shardsOf(context: Context, turn: Turn): Promise<Job[]> {
  const lanes = await lanesWithWork(context.table, listName(turn.step, turn.subject));
  const count = Math.min(paceOf(context, turn).shards, lanes.length);
  return Array.from({ length: count }, (_, shard) => ({
    ...turn,
    lanes: lanes.filter((_, index) => index % count === shard),
  }));
}
