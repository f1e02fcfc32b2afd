import { ArnFormat, Aws, Stack, Validations } from "aws-cdk-lib";
import { Policy, PolicyStatement } from "aws-cdk-lib/aws-iam";
import { DefinitionBody, StateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { STATE_MACHINE_VARIABLE } from "../functions/handlers/lambda/deployment.ts";
import { FUNCTIONS, stateMachine } from "../functions/workflow/state-machine.ts";
import { allow } from "./allow.ts";
import { FUNCTION_TIMEOUT, type Functions } from "./functions.ts";

/** Step Functions waits longer than Lambda does, so it never gives up on a task that still writes. */
const TASK_TIMEOUT_SECONDS = FUNCTION_TIMEOUT.toSeconds() + 60;

export interface WorkflowProps {
  readonly functions: Functions;
}

/** The state machine that the command runs, over Lambda functions. The poller may start it. */
export class Workflow extends Construct {
  readonly stateMachine: StateMachine;

  constructor(scope: Construct, id: string, { functions }: WorkflowProps) {
    super(scope, id);
    const definition = stateMachine({
      arnOf: (name) => functions.named(name).functionArn,
      startExecutionArn: `arn:${Aws.PARTITION}:states:::states:startExecution`,
      timeoutSeconds: TASK_TIMEOUT_SECONDS,
      retries: true,
    });
    this.stateMachine = new StateMachine(this, "StateMachine", {
      definitionBody: DefinitionBody.fromString(JSON.stringify(definition)),
    });
    const { role, stateMachineArn } = this.stateMachine;
    const tasks = FUNCTIONS.map((name) => functions.named(name).functionArn);
    allow(role, ["lambda:InvokeFunction"], tasks);

    // The machine waits for its role's default policy, which therefore cannot name the machine.
    new Policy(this, "Continuation", {
      roles: [role],
      statements: [
        new PolicyStatement({ actions: ["states:StartExecution"], resources: [stateMachineArn] }),
      ],
    });

    const poller = functions.named("Poller");
    poller.addEnvironment(STATE_MACHINE_VARIABLE, stateMachineArn);
    allow(poller, ["states:StartExecution"], [stateMachineArn]);

    Validations.of(this.stateMachine).acknowledge(
      {
        id: "AwsSolutions-SF1",
        reason:
          "Step Functions keeps each history for 90 days and every task logs under the run's id. " +
          "Delivering the history to CloudWatch too takes rights to all of the account's logs.",
      },
      {
        id: "AwsSolutions-SF2",
        reason: "The history times every task, and a long run would outgrow an X-Ray trace.",
      },
    );
  }
}

/** The pattern of the ARNs of all its executions. */
export function executionsOf(machine: StateMachine): string {
  return Stack.of(machine).formatArn({
    service: "states",
    resource: "execution",
    resourceName: `${machine.stateMachineName}:*`,
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });
}
