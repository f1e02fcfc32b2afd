import { connectorNamed } from "../workflow/batch/batch.ts";
import { type Watched, watch } from "../workflow/poll/watch.ts";
import type { Runtime } from "../workflow/runtime.ts";
import { hasToken } from "./lambda/metric-names.ts";
import { emitPollMetrics, emitRejection } from "./lambda/metrics.ts";
import { pollTimes, scanSeconds } from "./lambda/pace.ts";
import { taskHandler } from "./lambda/task-handler.ts";

/** Gives how the last poll went, and the last run that any of them started. */
async function pollOnSchedule(runtime: Runtime, { connector }: { readonly connector: string }) {
  const plan = connectorNamed(runtime.topology, connector);
  let summary = {};
  for await (const polls of pollTimes(plan)) {
    const watched = await watch(runtime, connector, scanSeconds(plan));
    // CloudWatch keeps these by the minute.
    if (polls === 1) emitPollMetrics(watched);
    if (polls === 1 && hasToken(plan)) emitRejection(watched);
    const { outcome, error } = watched;
    summary = { ...summary, polls, outcome, cause: error, ...(await startIfDue(runtime, watched)) };
    // A system that is down, or that refuses the password, is tried once a minute at most.
    if (outcome === "failed" || outcome === "paused") break;
  }
  return summary;
}

async function startIfDue(runtime: Runtime, { due, epoch }: Watched) {
  if (!due) return undefined;
  // Most polls start nothing, and need not load this client.
  const { startRun } = await import("./lambda/start-run.ts");
  return { due, run: await startRun(epoch, runtime.now()) };
}

export const handler = taskHandler("Poller", pollOnSchedule, (summary) => summary);
