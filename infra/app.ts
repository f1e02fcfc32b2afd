import { App, CfnOutput, Stack } from "aws-cdk-lib";
import { Command, InvalidArgumentError } from "commander";
import { RejoinError } from "../functions/model/errors.ts";
import { Rejoin } from "./rejoin.ts";
import type { Variables } from "./variables.ts";

const command = new Command("npm run synth --")
  .description("Writes the CloudFormation template and the functions' bundle to cdk.out.")
  .option("--config <file>", "the topology file", "examples/aws/rejoin.yaml")
  .option("--stack <name>", "the name of the stack", "Rejoin")
  .option("--variable <name=value>", "fills in a variable of the file; never a secret", addVariable)
  .option("--runbook-url <url>", "where docs/runbook.md is published, for the alarms' links")
  .option("--no-schedules", "runs nothing until someone starts it")
  .option("--console", "hosts the web console; the file must have sign-in")
  .parse();
const options = command.opts<{
  config: string;
  stack: string;
  variable?: Variables;
  runbookUrl?: string;
  schedules: boolean;
  console?: boolean;
}>();

// The context is here and not in cdk.json, which only the CDK command reads.
const app = new App({
  outdir: process.env.CDK_OUTDIR ?? "cdk.out",
  context: {
    "@aws-cdk/aws-iam:minimizePolicies": true,
    "@aws-cdk/core:validateAgainstDefaultRules": true,
  },
});

try {
  const stack = new Stack(app, options.stack);
  const rejoin = new Rejoin(stack, "Rejoin", {
    topologyFile: options.config,
    variables: options.variable,
    runbookUrl: options.runbookUrl,
    schedules: options.schedules,
    console: options.console,
  });
  new CfnOutput(stack, "StateMachine", { value: rejoin.stateMachine.stateMachineArn });
  new CfnOutput(stack, "AlarmTopic", { value: rejoin.alarmTopic.topicArn });
  app.synth();
  console.error(`Wrote the stack ${stack.stackName} to ${app.outdir}`);
} catch (error) {
  if (!(error instanceof RejoinError)) throw error;
  command.error(error.message);
}

function addVariable(assignment: string, earlier: Variables = {}): Variables {
  const [name, ...value] = assignment.split("=");
  if (!name || value.length === 0) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [name]: value.join("=") };
}
