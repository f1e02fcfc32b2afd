import type { Site } from "../../functions/operations/site.ts";
import { isStartedOnStack, startOnStack } from "../../functions/operations/stack/start.ts";
import type { Desk } from "./desk.ts";

/** For a deployed stack, in a Lambda or on an operator's machine. It keeps nothing between requests. */
export function stackDesk(site: Site, stateMachineArn: string, startTask: Desk["startTask"]): Desk {
  return {
    site: () => site,
    startRun: (request) => startOnStack(stateMachineArn, request),
    isWaiting: (run) => isStartedOnStack(stateMachineArn, run),
    startTask,
  };
}
