import { explain } from "../../connectors/aws/failure.ts";
import { RejoinError } from "../../model/errors.ts";
import type { RunRequest } from "../../model/run.ts";
import { newRunId } from "../../workflow/run/run-id.ts";
import { Executions } from "./executions.ts";

/** Step Functions may take this long to show an execution that it has started. */
const UNSEEN_MS = 30_000;
const EXECUTION_NAME = /^[\w-]{1,80}$/;

/** Gives the run's id, and does not wait for it. */
export async function startOnStack(stateMachineArn: string, request: RunRequest): Promise<string> {
  const id = newRunId(Date.now());
  await withExecutions(stateMachineArn, (executions) => startExecution(executions, id, request));
  return id;
}

/** Gives the ARN of the run's first execution. */
export function startExecution(executions: Executions, id: string, request: RunRequest) {
  return executions.start(id, request).catch((cause) => {
    const reason = explain(cause, "states:StartExecution");
    throw new RejoinError(`Cannot start a run. ${reason}`, { cause });
  });
}

export async function isStartedOnStack(stateMachineArn: string, run: string): Promise<boolean> {
  if (!EXECUTION_NAME.test(run)) return false;
  const arn = `${stateMachineArn.replace(":stateMachine:", ":execution:")}:${run}`;
  const { is } = await withExecutions(stateMachineArn, (executions) => executions.stateOf(arn));
  // Ids sort by time.
  const isNew = newRunId(Date.now() - UNSEEN_MS) < run && run < newRunId(Date.now() + UNSEEN_MS);
  return is === "running" || (is === "unseen" && isNew);
}

async function withExecutions<T>(arn: string, action: (executions: Executions) => Promise<T>) {
  const executions = new Executions(arn);
  try {
    return await action(executions);
  } finally {
    executions.close();
  }
}
