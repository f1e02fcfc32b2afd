import type { ConnectorPlan } from "../config/topology.ts";
import { Connections } from "../connectors/connections.ts";
import type { Connector } from "../connectors/contract.ts";
import type { Report, RunRequest } from "../model/run.ts";
import { runInProcess } from "../workflow/in-process.ts";
import type { Runtime, Tuning } from "../workflow/runtime.ts";
import type { Site } from "./site.ts";

const A_MINUTE = 60_000;
const IN_ONE_PROCESS: Tuning = { shards: 1, batchSize: 5000, reserveMs: 0, historyLimit: 20_000 };

/** While the disk or the server works on one batch, the next is prepared and the last is recorded. */
const OVERLAPPED: Tuning = {
  ...IN_ONE_PROCESS,
  shards: 2,
  batchSize: 2500,
  writing: { shards: 4, batchSize: 300 },
};

/** Stands between the workflow and each connector, in a plan. */
export interface StandIn extends Pick<Runtime, "onWrites"> {
  inPlaceOf(connector: Connector, plan: ConnectorPlan): Connector;
}

export interface RunOptions
  extends Partial<RunRequest>,
    Pick<Runtime, "onProgress" | "signal" | "asOf"> {
  readonly standIn?: StandIn;
  /** For one who must know it before the run begins. */
  readonly id?: string;
}

/** One cycle, from reading every connector to confirmed exports, in this process. */
export async function run(site: Site, options: RunOptions = {}): Promise<Report> {
  const { onProgress, signal, asOf, standIn, id, ...request } = options;
  const connections = new Connections();
  async function connect(plan: ConnectorPlan): Promise<Connector> {
    const connector = await connections.connect(plan);
    return standIn?.inPlaceOf(connector, plan) ?? connector;
  }
  // A plan has no server to wait for.
  const tuning = standIn ? IN_ONE_PROCESS : OVERLAPPED;
  try {
    return await runInProcess(
      {
        ...localRuntime(site, connect),
        tuning,
        onProgress,
        signal,
        asOf,
        onWrites: standIn?.onWrites,
      },
      request,
      id,
    );
  } finally {
    await connections.close();
  }
}

export function localRuntime({ topology, home }: Site, connect: Runtime["connect"]): Runtime {
  return {
    topology,
    home,
    connect,
    now: Date.now,
    // Nothing ends a run here but the death of its process, which frees the lease by itself.
    deadline: () => Date.now() + A_MINUTE,
    tuning: IN_ONE_PROCESS,
  };
}
