import { RejoinError } from "../../functions/model/errors.ts";
import { advance } from "../../functions/workflow/advance.ts";
import { begin } from "../../functions/workflow/begin/begin.ts";
import { report } from "../../functions/workflow/report/report.ts";
import { work } from "../../functions/workflow/work.ts";

const ATTEMPTS = 3;

/**
 * The state machine as AWS runs it, which the command's interpreter does not: each task is an
 * invocation that is tried again if it fails, and any time may pass between two steps.
 */
export async function execute(runtime, start, betweenSteps) {
  const invoke = (task, input) => withRetries(() => task(runtime, input));
  const failureOf = ({ name, message }) => ({ failure: { Error: name, Cause: message } });

  let progress = await invoke(begin, start);
  while (progress.phase !== "Report" && !progress.failure) {
    await betweenSteps();
    const { run, jobs } = progress;
    const results = await Promise.all(
      jobs.map((job) => invoke(work, { run, job }).catch(failureOf)),
    );
    const before = { ...progress, results };
    progress = await invoke(advance, before).catch((error) => ({ ...before, ...failureOf(error) }));
  }
  return invoke(report, progress);
}

async function withRetries(attempt) {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof RejoinError || tries === ATTEMPTS) throw error;
    }
  }
}
