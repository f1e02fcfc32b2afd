import { setTimeout as sleep } from "node:timers/promises";
import { explain } from "../../connectors/aws/failure.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Report, RunRecord, RunRequest } from "../../model/run.ts";
import type { Home } from "../../store/home.ts";
import { leaseHolder } from "../../store/records/lease.ts";
import { latestRuns } from "../../store/records/runs.ts";
import { parseRequest } from "../../workflow/run/request.ts";
import { newRunId } from "../../workflow/run/run-id.ts";
import type { Runtime } from "../../workflow/runtime.ts";
import { Executions } from "./executions.ts";
import type { StackSite } from "./site.ts";
import { startExecution } from "./start.ts";

const LOOK_EVERY_MS = 1000;
const MOST_LOOKS_UNSEEN = 30;
/** More than can start between two looks. */
const RECENT_RUNS = 20;

export interface Follower {
  onStart(run: string): void;
  /** Hears once of each holder of the lease that the run waits for. */
  onWait(holder: string): void;
  readonly onProgress?: Runtime["onProgress"];
}

/** One cycle in the stack's state machine, followed through as many executions as it takes. */
export async function runOnStack(
  { topology, home, deployment }: StackSite,
  request: Partial<RunRequest>,
  follower: Follower,
): Promise<Report> {
  const input = parseRequest(request, topology);
  const id = newRunId(Date.now());
  const executions = new Executions(deployment.stateMachineArn);
  try {
    const first = await startExecution(executions, id, input);
    follower.onStart(id);
    const { ending, report } = await follow({ id, home, executions, follower }, first).catch(
      (cause) => {
        const reason = explain(cause, "that action");
        throw new RejoinError(`Cannot follow the run ${id}, which goes on. ${reason}`, { cause });
      },
    );
    if (report) return report;
    throw new RejoinError(`The run ${id} ended without a report. Its execution is ${ending}`);
  } finally {
    executions.close();
  }
}

interface Followed {
  readonly id: string;
  readonly home: Home;
  readonly executions: Executions;
  readonly follower: Follower;
}

async function follow(run: Followed, first: string) {
  const tellOfWait = waitTeller(run);
  for (let arn = first, unseen = 0; unseen < MOST_LOOKS_UNSEEN; ) {
    const state = await run.executions.stateOf(arn);
    unseen = state.is === "unseen" ? unseen + 1 : 0;
    if (state.is === "ended") {
      return { ending: `${arn}, ${state.how}`, report: (await recordOf(run))?.report };
    }
    if (state.is === "continued") {
      arn = state.next;
      continue;
    }
    if (state.is === "running") await Promise.all([tellOfWait(), tellOfProgress(run, arn)]);
    await sleep(LOOK_EVERY_MS);
  }
  throw new Error("Step Functions does not show its execution");
}

function waitTeller(run: Followed): () => Promise<void> {
  let hasBegun = false;
  let told: string | undefined;
  return async () => {
    if (hasBegun) return;
    const holder = await leaseHolder(run.home, Date.now());
    hasBegun = holder === run.id || (await recordOf(run)) !== undefined;
    if (hasBegun || holder === undefined || holder === told) return;
    told = holder;
    run.follower.onWait(holder);
  };
}

async function tellOfProgress({ executions, follower }: Followed, arn: string): Promise<void> {
  if (!follower.onProgress) return;
  // The display is a courtesy, and no reason to stop following.
  const job = await executions.latestJob(arn).catch(() => undefined);
  if (job) follower.onProgress(job, 0);
}

async function recordOf({ id, home }: Followed): Promise<RunRecord | undefined> {
  return (await latestRuns(home.table, RECENT_RUNS)).find((record) => record.id === id);
}
