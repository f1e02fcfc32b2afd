import { join } from "node:path";
import type { Context } from "aws-lambda";
import { loadTopology } from "../../config/load.ts";
import { Connections } from "../../connectors/connections.ts";
import type { Site } from "../../operations/site.ts";
import { homeSettings } from "../../store/aws/deployment.ts";
import { openAwsHome } from "../../store/aws/home.ts";
import type { Runtime, Tuning } from "../../workflow/runtime.ts";
import { TOPOLOGY_FILE, variable } from "./deployment.ts";

const IN_LAMBDA: Tuning = {
  shards: 8,
  batchSize: 1000,
  // Enough for a last batch against a throttled table, or a directory that takes 10 writes a second.
  reserveMs: 3 * 60_000,
  // Step Functions ends an execution at 25,000 events.
  historyLimit: 20_000,
};

/** Kept for as long as Lambda keeps this instance. */
let site: Site | undefined;

/** Lends the runtime for one invocation. */
export async function withRuntime<Result>(
  context: Context,
  action: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + context.getRemainingTimeInMillis();
  const { topology, home } = await deployedSite();
  const connections = new Connections();
  try {
    return await action({
      topology,
      home,
      connect: connections.connect,
      now: Date.now,
      deadline: () => deadline,
      tuning: IN_LAMBDA,
    });
  } finally {
    // Lambda freezes an idle instance, and a server drops a connection that stays silent.
    await connections.close();
  }
}

export async function deployedSite(): Promise<Site> {
  site ??= await openSite();
  return site;
}

async function openSite(): Promise<Site> {
  const { env } = process;
  const topology = await loadTopology(join(variable(env, "LAMBDA_TASK_ROOT"), TOPOLOGY_FILE), env);
  const connectors = topology.connectors.map(({ name }) => name);
  const tableName = variable(env, "REJOIN_TABLE");
  const queuePrefix = variable(env, "REJOIN_QUEUE_PREFIX");
  return { topology, home: openAwsHome(homeSettings({ tableName, queuePrefix }, connectors)) };
}
