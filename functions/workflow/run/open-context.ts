import type { Topology } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { extendLease } from "../../store/records/lease.ts";
import type { Context } from "../batch/batch.ts";
import { Ledger } from "../ledger/ledger.ts";
import { Tally } from "../ledger/tally.ts";
import { momentOf, type Run } from "../payload.ts";
import type { Runtime } from "../runtime.ts";
import { topologyInForce } from "./retired.ts";

/** Covers the time between one invocation and the next, retries included. */
const LEASE_GRACE_MS = 5 * 60_000;

/** The lease outlasts the invocation, so a later run cannot start while this one may still write. */
export function leaseEnd(runtime: Runtime): number {
  return runtime.deadline() + LEASE_GRACE_MS;
}

/** Every invocation starts here: it goes on only with the lease, and with the run's own topology. */
export async function openContext(runtime: Runtime, run: Run): Promise<Context> {
  if (runtime.topology.digest !== run.topology) {
    throw new RejoinError("The topology changed during this run. The next run takes it up.");
  }
  await extendLease(runtime.home, run.epoch, leaseEnd(runtime));
  return contextFor(runtime, run, await topologyInForce(runtime.home.table, runtime.topology));
}

export function contextFor(runtime: Runtime, run: Run, topology: Topology): Context {
  const { table } = runtime.home;
  const tally = new Tally();
  const asOf = runtime.asOf ?? runtime.now();
  const ledger = new Ledger({
    table,
    topology,
    tally,
    asOf,
    run: run.id,
    moment: momentOf(run),
    now: runtime.now,
  });
  return { runtime, table, run, topology, asOf, ledger, tally, progress: () => {} };
}
