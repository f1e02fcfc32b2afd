import type { ConnectorPlan, Space, Topology } from "../config/topology.ts";
import type { Connector } from "../connectors/contract.ts";
import type { Outcome } from "../model/change.ts";
import type { Home } from "../store/home.ts";
import type { Sent } from "./export/record.ts";
import type { Job } from "./payload.ts";

/** All that the workflow needs from the place where it runs. */
export interface Runtime {
  readonly topology: Topology;
  readonly home: Home;
  connect(plan: ConnectorPlan): Promise<Connector>;
  now(): number;
  /** For a plan: the time that start dates, end dates and grace are judged by, in place of now. */
  readonly asOf?: number;
  /** The time at which the current invocation will be ended, whatever it is doing. */
  deadline(): number;
  readonly tuning: Tuning;
  /** Ends the run after its batch. The work that is left stays pending. */
  readonly signal?: AbortSignal;
  /** Hears that a job has dealt with so many more objects. */
  onProgress?(job: Job, done: number): void;
  /** For a plan: hears of each batch of writes, and of what they were made from. */
  onWrites?(space: Space, writes: readonly Sent[], outcomes: readonly Outcome[]): Promise<void>;
}

export interface Tuning {
  readonly shards: number;
  /** How many objects are loaded, decided and stored together. */
  readonly batchSize: number;
  /** In place of those two, for writes to a server. */
  readonly writing?: Pick<Tuning, "shards" | "batchSize">;
  /** A job takes no further batch, and a slow one is cut short, when less time than this is left. */
  readonly reserveMs: number;
  /** A run goes on in a new execution when its history nears this many events. */
  readonly historyLimit: number;
}

export function isOutOfTime({ deadline, now, tuning, signal }: Runtime): boolean {
  return signal?.aborted === true || deadline() - now() < tuning.reserveMs;
}
