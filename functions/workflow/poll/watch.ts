import { dueReason, lagSince } from "../../engine/follow-up/due.ts";
import type { Report } from "../../model/run.ts";
import { getHealth, pausedConnectors } from "../../store/records/connectors.ts";
import { hasDecisions } from "../../store/records/inbox.ts";
import { leaseHolder } from "../../store/records/lease.ts";
import { getManifest } from "../../store/records/manifest.ts";
import { awaitsRun, getReadState, noticedAt } from "../../store/records/reads.ts";
import { latestRuns } from "../../store/records/runs.ts";
import { getLastVerification } from "../../store/records/verification.ts";
import { connectorNamed } from "../batch/batch.ts";
import type { Runtime } from "../runtime.ts";
import { type Look, look } from "./look.ts";

export interface Watched extends Pick<Look, "outcome" | "error"> {
  readonly connector: string;
  /** Why a run should start now, if one should. */
  readonly due?: string;
  /** The epoch of the last run. Polls that find the same work due give the same one. */
  readonly epoch: number;
  /** How long the oldest work that is known and not done has waited. */
  readonly lagSeconds: number;
  readonly queueAgeSeconds: number;
  /** Since the last poll that succeeded, in a run or outside one. Absent if there has been none. */
  readonly checkpointAgeSeconds?: number;
  /** The system rejected our credentials when it was last tried. */
  readonly isRejected: boolean;
  /** How many objects had drifted at the last verification, if there has been one. */
  readonly drifted?: number;
  /** The report of the last run, unless one is under way. */
  readonly lastReport?: Report;
}

/**
 * A scheduled poll, outside any run. It looks for changes, queues those that it can, and says
 * whether a run is due. It takes no lease: its one write is conditional, and loses to any run's.
 * A system that tracks no changes is scanned at most once in `scanSeconds`.
 */
export async function watch(runtime: Runtime, name: string, scanSeconds = 0): Promise<Watched> {
  const { home, topology } = runtime;
  const plan = connectorNamed(topology, name);
  await getManifest(home.table);
  const isPaused = (await pausedConnectors(home.table)).includes(name);
  const { state, isBack, ...found }: Look = isPaused
    ? { state: await getReadState(home.table, name), outcome: "paused" }
    : await look(runtime, plan, scanSeconds);

  const now = runtime.now();
  // In this order, a run that ends in between is not taken for one that was cut off.
  const isRunning = (await leaseHolder(home, now)) !== undefined;
  const [last] = await latestRuns(home.table, 1);
  const due = dueReason({
    now,
    last,
    topology: topology.digest,
    hasDecisions: await hasDecisions(home.table),
    connector: isPaused
      ? undefined
      : { name, isBack, awaitsRun: awaitsRun(state, plan.readDigest) },
  });
  const { polledAt, rejected = false } = (await getHealth(home.table, [name])).get(name) ?? {};
  const secondsSince = (time = now) => Math.max(0, (now - time) / 1000);
  return {
    connector: name,
    ...found,
    due: isRunning ? undefined : due,
    epoch: last?.epoch ?? 0,
    lagSeconds: secondsSince(lagSince(last, isPaused ? [] : [noticedAt(state)])),
    queueAgeSeconds: secondsSince(isPaused ? undefined : state.queued?.[0]?.at),
    checkpointAgeSeconds: polledAt === undefined ? undefined : secondsSince(polledAt),
    isRejected: rejected && !isPaused,
    drifted: (await getLastVerification(home.table))?.drifted,
    lastReport: last?.report,
  };
}
