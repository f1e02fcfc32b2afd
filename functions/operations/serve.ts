import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectorPlan } from "../config/topology.ts";
import { Connections } from "../connectors/connections.ts";
import { messageOf } from "../model/errors.ts";
import type { Report } from "../model/run.ts";
import { LeaseHeld } from "../store/records/lease.ts";
import { getLastVerification } from "../store/records/verification.ts";
import { watch } from "../workflow/poll/watch.ts";
import { localRuntime, run } from "./run.ts";
import type { Site } from "./site.ts";
import { type Verdict, Verification } from "./verify/verify.ts";

const POLL_SECONDS = 0.5;
const FIRST_VERIFY_SECONDS = 10 * 60;
const SCAN_SECONDS = 30;
const LONGEST_REST_SECONDS = 30;
/** A connector that is slow to poll, such as a large file, is left in peace most of the time. */
const REST_FOR_WORK = 3;

export interface ServeOptions {
  readonly signal: AbortSignal;
  readonly verifySeconds: number;
  onRun(report: Report): void;
  onVerdict(verdict: Verdict): void;
  /** Hears of each new fault, and with no message that it is over. */
  onFault(subject: string, message?: string): void;
}

/** Polls, runs and verifies until the signal. A run under way then ends after its batch. */
export async function serve(site: Site, options: ServeOptions): Promise<void> {
  const { signal, onRun, onFault } = options;
  // Each connector listens twice, which Node would report as a leak.
  setMaxListeners(0, signal);
  let running: Promise<void> | undefined;
  function startRun(scheduled: boolean): Promise<void> {
    running ??= run(site, { scheduled, signal })
      .then(onRun, (error) =>
        error instanceof LeaseHeld ? undefined : onFault("run", messageOf(error)),
      )
      .finally(() => {
        running = undefined;
      });
    return running;
  }

  // Anything may have happened since the last one, so the first run is an ordinary one, and sweeps.
  await startRun(false);
  const polling = site.topology.connectors.map((plan) =>
    keepPolling(site, plan, options, () => void startRun(true)),
  );
  await Promise.all([...polling, keepVerifying(site, options)]);
  await running;
}

async function keepPolling(
  site: Site,
  plan: ConnectorPlan,
  options: ServeOptions,
  onDue: () => void,
) {
  const { signal, onFault } = options;
  const connections = new Connections();
  const runtime = localRuntime(site, connections.connect);
  const seconds = plan.pollSeconds ?? POLL_SECONDS;
  let fault: string | undefined;
  let failures = 0;
  // A poll of a system that hangs need not keep a stop waiting.
  const close = () => connections.close();
  signal.addEventListener("abort", close);
  while (!signal.aborted) {
    const start = Date.now();
    const { outcome, due, error } = await watch(
      runtime,
      plan.name,
      plan.pollSeconds ?? SCAN_SECONDS,
    ).catch((thrown) => ({ outcome: "failed", due: undefined, error: messageOf(thrown) }));
    if (signal.aborted) break;
    if (due) onDue();
    if (outcome !== "deferred" && error !== fault) {
      fault = error;
      onFault(plan.name, error);
    }
    if (outcome !== "deferred") failures = error ? failures + 1 : 0;
    const wanted = error ? seconds * 2 ** failures : ((Date.now() - start) / 1000) * REST_FOR_WORK;
    await rest(Math.max(seconds, Math.min(wanted, LONGEST_REST_SECONDS)), signal);
  }
  await close();
}

async function keepVerifying(
  site: Site,
  { signal, verifySeconds, onVerdict, onFault }: ServeOptions,
) {
  // The first comes soon, or a server that is restarted every day would never make one.
  const soon = Date.now() - Math.max(0, verifySeconds - FIRST_VERIFY_SECONDS) * 1000;
  let last = (await getLastVerification(site.home.table))?.at ?? soon;
  while (await rest((last - Date.now()) / 1000 + verifySeconds, signal)) {
    last = Date.now();
    try {
      onVerdict(await new Verification(site, { signal }).count());
    } catch (error) {
      if (!signal.aborted) onFault("verify", messageOf(error));
    }
  }
}

/** Says whether the rest ran its course. */
function rest(seconds: number, signal: AbortSignal): Promise<boolean> {
  return sleep(Math.max(0, seconds * 1000), true, { signal }).catch(() => false);
}
