import { CfnOutput, Stack } from "aws-cdk-lib";
import type { IGrantable } from "aws-cdk-lib/aws-iam";
import { Asset } from "aws-cdk-lib/aws-s3-assets";
import type { StateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { RejoinError } from "../functions/model/errors.ts";
import { DEPLOYMENT_OUTPUT, type Deployment } from "../functions/store/aws/deployment.ts";
import { allow } from "./allow.ts";
import { WORKING } from "./function-rights.ts";
import type { State } from "./state.ts";
import type { Variables } from "./variables.ts";
import { executionsOf } from "./workflow.ts";

export interface OperatorAccessProps {
  readonly topologyFile: string;
  readonly variables: Variables;
  readonly state: State;
  readonly stateMachine: StateMachine;
}

/** How `rejoin --stack NAME` finds a deployment, and the rights that it needs there. */
export class OperatorAccess extends Construct {
  readonly #props: OperatorAccessProps;
  readonly #topology: Asset;

  constructor(scope: Construct, id: string, props: OperatorAccessProps) {
    super(scope, id);
    const stack = Stack.of(this);
    if (stack.node.tryFindChild(DEPLOYMENT_OUTPUT)) {
      throw new RejoinError(
        `${stack.node.path} has a Rejoin construct already. Give each a stack of its own, since the command and the metrics go by the stack's name.`,
      );
    }
    this.#props = props;
    this.#topology = new Asset(this, "Topology", { path: props.topologyFile });
    const deployment: Deployment = {
      tableName: props.state.table.tableName,
      queuePrefix: props.state.queuePrefix,
      stateMachineArn: props.stateMachine.stateMachineArn,
      topologyUrl: this.#topology.s3ObjectUrl,
      variables: props.variables,
    };
    new CfnOutput(stack, DEPLOYMENT_OUTPUT, {
      description: "Read by rejoin --stack",
      value: stack.toJsonString(deployment),
    });
  }

  grant(grantee: IGrantable): void {
    const { state, stateMachine } = this.#props;
    const stack = Stack.of(this);
    const { bucket, s3ObjectKey } = this.#topology;
    const executions = executionsOf(stateMachine);
    allow(grantee, ["cloudformation:DescribeStacks"], [stack.stackId]);
    allow(grantee, ["s3:GetObject"], [bucket.arnForObjects(s3ObjectKey)]);
    allow(grantee, ["states:StartExecution"], [stateMachine.stateMachineArn]);
    allow(grantee, ["states:DescribeExecution", "states:GetExecutionHistory"], [executions]);
    state.grantTable(grantee, [...WORKING, "Scan"]);
    state.grantReadDeadLetters(grantee);
  }
}
