import { setTimeout as sleep } from "node:timers/promises";
import { WORK_PHASES } from "../../functions/model/run.ts";
import { advance } from "../../functions/workflow/advance.ts";
import { begin } from "../../functions/workflow/begin/begin.ts";
import { report } from "../../functions/workflow/report/report.ts";
import { work } from "../../functions/workflow/work.ts";
import { refusal, serveJson } from "./aws-service.js";

/**
 * Stands in for the API of Step Functions, as an operator sees it. Each execution calls the
 * workflow's tasks in this process. It is the rig that runs the deployed definition.
 */
export async function startStepFunctions(runtime) {
  const executions = new Map();
  const endings = [];
  const service = {
    executions,
    /** Called before each execution starts, and may throw a `refusal`. */
    beforeStart: () => {},
    /** Awaited as each execution's first task. */
    beforeBegin: () => {},
  };

  function start(stateMachineArn, name, input) {
    const executionArn = `${stateMachineArn.replace(":stateMachine:", ":execution:")}:${name}`;
    // Reads are eventually consistent, so the first look at a run's first execution misses it.
    const execution = { name, input, status: "RUNNING", events: [], isHidden: !input.continues };
    executions.set(executionArn, execution);
    const ending = execute(execution, (...next) => start(stateMachineArn, ...next)).then(
      (output) => ({ status: "SUCCEEDED", output: JSON.stringify(output) }),
      ({ name, message }) => ({
        status: "FAILED",
        error: name,
        cause: JSON.stringify({ errorType: name, errorMessage: message, trace: ["at handler"] }),
      }),
    );
    endings.push(ending.then((end) => Object.assign(execution, end)));
    return executionArn;
  }

  async function execute({ name, input, events }, startNext) {
    await service.beforeBegin();
    let progress = await (input.continues
      ? advance(runtime, input.continues)
      : beginOnceFree({ execution: name, input }));
    while (WORK_PHASES.includes(progress.phase)) {
      const assignments = progress.jobs.map((job) => ({ run: progress.run, job }));
      for (const assignment of assignments) {
        events.unshift({ stateEnteredEventDetails: { input: JSON.stringify(assignment) } });
      }
      const results = await Promise.all(assignments.map((each) => work(runtime, each)));
      progress = await advance(runtime, { ...progress, results });
    }
    if (progress.phase === "Continue") {
      return { ExecutionArn: startNext(progress.continueAs, { continues: progress }) };
    }
    const outcome = await report(runtime, progress);
    if (outcome.status === "failed") throw refusal("RunFailed");
    return outcome;
  }

  async function beginOnceFree(start) {
    for (; ; await sleep(100)) {
      try {
        return await begin(runtime, start);
      } catch (error) {
        if (error.name !== "LeaseHeld") throw error;
      }
    }
  }

  const server = await serveJson({
    StartExecution({ stateMachineArn, name, input }) {
      service.beforeStart();
      return { executionArn: start(stateMachineArn, name, JSON.parse(input)) };
    },
    DescribeExecution({ executionArn }) {
      const { status, output, error, cause, isHidden } = executions.get(executionArn);
      executions.get(executionArn).isHidden = false;
      if (isHidden) throw refusal("ExecutionDoesNotExist");
      return { executionArn, status, output, error, cause };
    },
    GetExecutionHistory: ({ executionArn, maxResults }) => ({
      events: executions.get(executionArn).events.slice(0, maxResults),
    }),
  });

  async function allEnded() {
    while (endings.length > 0) await endings.shift();
  }
  return Object.assign(service, server, { allEnded });
}
