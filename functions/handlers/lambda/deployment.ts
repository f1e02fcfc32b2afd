import type { Environment } from "../../config/environment.ts";
import { RejoinError } from "../../model/errors.ts";
import type { FunctionName } from "../../workflow/state-machine.ts";

// What the stack and its functions agree on.

/** The name of the topology file at the root of the bundle. */
export const TOPOLOGY_FILE = "rejoin.yaml";

/** The folder of the built app, at the root of the console's bundle. */
export const APP_FOLDER = "app";

/** The workflow's functions, those that the schedules call, and the console's. */
export type HandlerName = FunctionName | "Poller" | "Verify" | "Console" | "ConsoleTask";

export type StackVariables = {
  readonly REJOIN_STACK: string;
  readonly REJOIN_TABLE: string;
  readonly REJOIN_QUEUE_PREFIX: string;
};

/** The poller and the console have it. The machine's own functions cannot name it. */
export const STATE_MACHINE_VARIABLE = "REJOIN_STATE_MACHINE";

export type ConsoleVariables = {
  readonly [STATE_MACHINE_VARIABLE]: string;
  /** The address of the secret that signs the cookies. */
  readonly REJOIN_COOKIE_KEY: string;
  readonly REJOIN_TASK_FUNCTION: string;
};

export function variable(
  env: Environment,
  name: keyof StackVariables | keyof ConsoleVariables | "LAMBDA_TASK_ROOT" | "AWS_REGION",
): string {
  const value = env[name];
  if (value) return value;
  throw new RejoinError(`This function's environment lacks ${name}. Deploy the stack again.`);
}
