import type { IGrantable } from "aws-cdk-lib/aws-iam";
import { accessOf } from "../functions/config/kinds/access.ts";
import type { ConnectorPlan, Topology } from "../functions/config/topology.ts";
import { isTarget } from "../functions/engine/follow-up/consequences.ts";
import type { HandlerName } from "../functions/handlers/lambda/deployment.ts";
import { grantAnnounce, grantConnect, grantWrite } from "./connector-rights.ts";
import type { State, TableAction } from "./state.ts";

/** The only functions that reach connected systems. */
export const CONNECTING: readonly HandlerName[] = [
  "Poller",
  "Poll",
  "Stage",
  "Export",
  "Verify",
  "ConsoleTask",
];

/** To read, and to hold the lease, which is a conditional put. */
const STEERING: readonly TableAction[] = ["BatchGetItem", "Query", "PutItem"];
export const WORKING: readonly TableAction[] = [...STEERING, "BatchWriteItem"];

/** Gives one function the rights that its code uses. */
export function grantFunction(
  name: HandlerName,
  grantee: IGrantable,
  state: State,
  { connectors, announce }: Topology,
): void {
  state.grantTable(grantee, name === "Advance" ? STEERING : WORKING);
  switch (name) {
    case "Poller":
    case "Poll":
      state.grantSend(grantee);
      for (const plan of connectors) grantConnect(grantee, plan);
      break;
    case "Report":
      if (announce) grantAnnounce(grantee, announce);
      break;
    case "Verify":
    case "ConsoleTask":
      for (const plan of connectors) grantConnect(grantee, plan);
      break;
    case "Stage":
      state.grantDrain(grantee);
      for (const plan of connectors.filter(isFetchedFrom)) grantConnect(grantee, plan);
      break;
    case "Export":
      for (const plan of connectors) {
        if (plan.spaces.some(isTarget)) grantWrite(grantee, plan);
        else if (plan.secretKey) grantConnect(grantee, plan);
      }
      break;
  }
}

/** Stage reads again what is too large for a queue, and what surprised a write to a server. */
function isFetchedFrom({ settings, spaces }: ConnectorPlan): boolean {
  const { fetchesLargeEntries, dataFiles } = accessOf(settings);
  return fetchesLargeEntries || (dataFiles.length === 0 && spaces.some(isTarget));
}
