// Our side of a contest.
import { parseTopology } from "../../functions/config/load.ts";
import { Connections } from "../../functions/connectors/connections.ts";
import type { Connector } from "../../functions/connectors/contract.ts";
import type { Change } from "../../functions/model/change.ts";
import type { Lab } from "../lab/lab.ts";

/** Within a run, Export hands a server so many changes at a time. */
export const BATCH_SIZE = 5000;

/** Opens the first of these connectors. */
export function connect(lab: Lab, connectors: object, folder = "."): Promise<Connector> {
  const text = JSON.stringify({ name: "bench", connectors });
  const [plan] = parseTopology(text, { folder, env: {} }).connectors;
  if (!plan) throw new Error("The topology has no connector");
  const connections = new Connections();
  lab.atEnd(() => connections.close());
  return connections.connect(plan);
}

export async function readAll(connector: Connector): Promise<number> {
  let count = 0;
  for await (const { entries } of connector.read()) count += entries.length;
  return count;
}

export async function writeAll(
  connector: Connector,
  changes: readonly Change[],
  batchSize = changes.length,
): Promise<number> {
  let done = 0;
  for (let start = 0; start < changes.length; start += batchSize) {
    const outcomes = await connector.write("person", changes.slice(start, start + batchSize));
    done += outcomes.filter(({ status }) => status === "done").length;
  }
  return done;
}
