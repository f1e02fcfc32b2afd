import { CredentialsRejected } from "../model/errors.ts";
import { connectorOf } from "../model/ids.ts";
import { noteRejection, pausedConnectors } from "../store/records/connectors.ts";
import { hasOpenIntents } from "../store/records/intents.ts";
import { remove } from "../store/records/json.ts";
import { listName, takeWork, type Work } from "../store/records/work.ts";
import { BatchPostponed, ConnectorDown, type Context } from "./batch/batch.ts";
import { condenseWork } from "./batch/condense.ts";
import { type Job, type JobResult, momentOf, type Run } from "./payload.ts";
import { trackHeadway } from "./run/headway.ts";
import { openContext } from "./run/open-context.ts";
import { isOutOfTime, type Runtime } from "./runtime.ts";
import { isWriting, paceOf } from "./schedule.ts";
import { STEPS } from "./steps.ts";

export interface Assignment {
  readonly run: Run;
  readonly job: Job;
}

/** Works through one shard of a pending list, a batch at a time, until it or the time runs out. */
export async function work(runtime: Runtime, { run, job }: Assignment): Promise<JobResult> {
  const headway = trackHeadway(runtime, run, job);
  const context: Context = {
    ...(await openContext(runtime, run)),
    progress(done) {
      headway.add(done);
      runtime.onProgress?.(job, done);
    },
  };
  const { counts } = context.tally;
  try {
    context.progress(0);
    if (await yieldsToRead(context, job)) return { counts };
    for await (const { tasks, pages } of batchesOf(context, job)) {
      await STEPS[job.step](context, job.subject, tasks, job.step);
      // The pending mark is cleared last, so whatever a crash cuts short is done again.
      await context.ledger.commit(pages.map(remove));
      if (isOutOfTime(runtime) || (await isPaused(context, job))) break;
    }
    return { counts };
  } catch (error) {
    if (error instanceof BatchPostponed) return { counts };
    if (!(error instanceof ConnectorDown)) throw error;
    if (error.cause instanceof CredentialsRejected) await noteRejection(context.table, error);
    return { counts, down: { connector: error.connector, message: error.message } };
  } finally {
    await headway.close();
  }
}

/** A job that is tried again may have sent writes the first time, and only a read can tell which. */
async function yieldsToRead({ table, ledger }: Context, job: Job): Promise<boolean> {
  if (!isWriting(job) || !(await hasOpenIntents(table, job.subject, job.lanes))) return false;
  ledger.request("poll", connectorOf(job.subject));
  await ledger.commit();
  return true;
}

async function* batchesOf(context: Context, job: Job): AsyncGenerator<Work> {
  const { runtime, table, run } = context;
  const list = listName(job.step, job.subject);
  const moment = momentOf(run);
  const take = () =>
    takeWork(table, list, job.lanes, { moment, size: paceOf(context, job).batchSize });
  let batch = await take();
  if (batch.isFull) {
    await condenseWork(table, list, job.lanes, moment, () => isOutOfTime(runtime));
    batch = await take();
  }
  for (; batch.pages.length > 0; batch = await take()) yield batch;
}

async function isPaused({ table }: Context, { subject }: Job): Promise<boolean> {
  return (await pausedConnectors(table)).includes(connectorOf(subject));
}
