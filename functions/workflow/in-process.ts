import { StateMachine } from "aws-local-stepfunctions";
import { type Report, type RunRequest, WORK_PHASES } from "../model/run.ts";
import { advance } from "./advance.ts";
import { begin, type Start } from "./begin/begin.ts";
import type { Progress } from "./payload.ts";
import { report } from "./report/report.ts";
import { newRunId } from "./run/run-id.ts";
import type { Runtime } from "./runtime.ts";
import { stateMachine, taskState } from "./state-machine.ts";
import { type Assignment, work } from "./work.ts";

/** The longest time that a timer can wait, since nothing here has to end early. */
const NO_TIMEOUT_SECONDS = Math.floor(2 ** 31 / 1000);

interface Execution {
  readonly Name: string;
  readonly Input: object;
}

// The state machine library needs this, and Node 20 lacks it.
if (!("withResolvers" in Promise)) Object.assign(Promise, { withResolvers });

/** Runs the state machine in this process, through as many executions as the run takes. */
export async function runInProcess(
  runtime: Runtime,
  request: Partial<RunRequest>,
  id = newRunId(runtime.now()),
): Promise<Report> {
  const definition = stateMachine({
    arnOf: (name) => name,
    startExecutionArn: "Continue",
    timeoutSeconds: NO_TIMEOUT_SECONDS,
    retries: false,
  });
  const machine = new StateMachine(definition, { validationOptions: { noValidate: true } });
  const executions: Execution[] = [{ Name: id, Input: request }];
  let outcome: Report | undefined;

  const taskResourceLocalHandlers = {
    Begin: overJson((start: Start) => begin(runtime, start)),
    ...Object.fromEntries(
      WORK_PHASES.map((phase) => [
        taskState(phase),
        overJson((job: Assignment) => work(runtime, job)),
      ]),
    ),
    Advance: overJson((progress: Progress) => advance(runtime, progress)),
    Continue: overJson(async (next: Execution) => executions.push(next)),
    Report: overJson(async (progress: Progress) => {
      outcome = await report(runtime, progress);
      return outcome;
    }),
  };
  for (const { Name, Input } of executions) {
    const context = { Execution: { Name }, StateMachine: { Id: "local" } };
    try {
      await machine.run(asJson(Input), { context, overrides: { taskResourceLocalHandlers } })
        .result;
    } catch (error) {
      // A failed run ends in a Fail state, and its report says why.
      if (!outcome) throw error instanceof Error ? (error.cause ?? error) : error;
    }
  }
  if (!outcome) throw new Error("The state machine ended without a report");
  return outcome;
}

/** Passes payloads as JSON both ways, just as Step Functions does. */
function overJson<Input>(task: (input: Input) => Promise<unknown>) {
  return async (input: unknown) => asJson(await task(asJson(input)));
}

function asJson(payload: unknown) {
  return JSON.parse(JSON.stringify(payload));
}

function withResolvers() {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}
