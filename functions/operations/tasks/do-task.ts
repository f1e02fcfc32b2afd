import { RejoinError } from "../../model/errors.ts";
import type { Findings } from "../../model/findings.ts";
import type { RunRequest } from "../../model/run.ts";
import { openMemoryOverlay } from "../../store/embedded/throwaway.ts";
import { getFindings, replaceFindings } from "../../store/records/findings.ts";
import type { Table } from "../../store/table.ts";
import { PHASES } from "../../workflow/schedule.ts";
import { patiently } from "../patience.ts";
import { type OpenCopy, rehearse } from "../plan/rehearse.ts";
import type { RunOptions } from "../run.ts";
import type { Site } from "../site.ts";
import { Verification } from "../verify/verify.ts";
import { closeFindings, Rows } from "./findings.ts";
import { previewRows } from "./preview-rows.ts";

const PULSE_MS = 1000;
const STOPPED = "It was stopped before its end. The command has no time limit.";

export interface TaskOptions {
  /** Ends it early: when `serve` stops, or shortly before a Lambda's deadline. */
  readonly signal?: AbortSignal;
  /** Where a preview keeps its changes. In memory, unless one that has lmdb says otherwise. */
  readonly openCopy?: OpenCopy;
}

/**
 * Does a preview or a verification that was asked for, and stores how it ended. A task that has been
 * taken up already is left alone. It throws only what is no message for a user.
 */
export async function doTask(site: Site, id: string, options: TaskOptions = {}): Promise<void> {
  const { table } = site.home;
  const { signal } = options;
  const asked = await getFindings(table, id);
  if (!asked || asked.aliveAt || asked.ending) return;
  const task = { ...asked, aliveAt: Date.now() };
  if (!(await replaceFindings(table, asked, task))) return;

  const { onProgress, stop } = keepAlive(table, task);
  try {
    if (task.request) await preview(site, task, task.request, { ...options, onProgress });
    else await new Verification(site, { signal, task }).count();
  } catch (cause) {
    const known = signal?.aborted
      ? STOPPED
      : cause instanceof RejoinError
        ? cause.message
        : undefined;
    await closeFindings(table, task, new Rows(), {
      error: known ?? "It failed. The log has the cause.",
    });
    if (!known) throw cause;
  } finally {
    await stop();
  }
}

async function preview(
  site: Site,
  task: Findings,
  request: RunRequest,
  { openCopy = openMemoryOverlay, ...options }: TaskOptions & Pick<RunOptions, "onProgress">,
): Promise<void> {
  const plan = await patiently(() => {
    options.signal?.throwIfAborted();
    return rehearse(site, openCopy, { ...request, ...options });
  });
  try {
    options.signal?.throwIfAborted();
    const rows = new Rows();
    for await (const row of previewRows(site, plan, request)) {
      options.signal?.throwIfAborted();
      rows.add(() => row);
    }
    await closeFindings(site.home.table, task, rows, { report: plan.report });
  } finally {
    await plan.close();
  }
}

/** Each pulse is conditional on the last, so none can overwrite the ending. */
function keepAlive(table: Table, task: Findings) {
  let stored = task;
  let progress: Findings["progress"];
  let pulsing = Promise.resolve();

  async function pulse(): Promise<void> {
    const next = { ...task, aliveAt: Date.now(), progress };
    if (await replaceFindings(table, stored, next).catch(() => false)) stored = next;
  }
  const timer = setInterval(() => {
    pulsing = pulsing.then(pulse);
  }, PULSE_MS);

  const onProgress: RunOptions["onProgress"] = ({ step, subject }, more) => {
    const phase = PHASES[step];
    const done = progress?.phase === phase && progress.subject === subject ? progress.done : 0;
    progress = { phase, subject, done: done + more };
  };
  function stop(): Promise<void> {
    clearInterval(timer);
    return pulsing;
  }
  return { onProgress, stop };
}
