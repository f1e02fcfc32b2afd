import { CfnOutput, Duration, Stack, Validations } from "aws-cdk-lib";
import { Policy, PolicyStatement } from "aws-cdk-lib/aws-iam";
import { Code, FunctionUrlAuthType } from "aws-cdk-lib/aws-lambda";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { StateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { CALLBACK_PATH } from "../console/access/paths.ts";
import { parseSecretReference } from "../functions/config/addresses.ts";
import type { SignInSettings } from "../functions/config/schema/console.ts";
import type { Topology } from "../functions/config/topology.ts";
import type { ConsoleVariables } from "../functions/handlers/lambda/deployment.ts";
import { RejoinError } from "../functions/model/errors.ts";
import { allow } from "./allow.ts";
import { bundleFolderOf, writeBundle } from "./bundle.ts";
import { grantSecret } from "./connector-rights.ts";
import type { Functions } from "./functions.ts";
import { writeConsole } from "./handlers.ts";
import type { ShippedTopology } from "./shipped-topology.ts";
import { executionsOf } from "./workflow.ts";

export interface HostedConsoleProps {
  readonly shipped: ShippedTopology;
  readonly signIn: SignInSettings;
  readonly functions: Functions;
  readonly stateMachine: StateMachine;
}

/**
 * The web console, as two functions. The one at the public address reaches no connected system. It
 * hands previews and verifications to the other, which has no address.
 */
export class HostedConsole extends Construct {
  readonly url: string;

  constructor(scope: Construct, id: string, props: HostedConsoleProps) {
    super(scope, id);
    const { shipped, signIn, functions, stateMachine } = props;
    const clientSecret = parseSecretReference(signIn.clientSecret);
    const folder = bundleFolderOf(this);
    writeBundle(folder, shipped.files, writeConsole);
    const code = Code.fromAsset(folder);

    const cookieKey = this.#addCookieKey();
    // Someone is waiting for it, and would rather hear of a failure.
    const task = functions.add("ConsoleTask", code, {
      retryAttempts: 0,
      maxEventAge: Duration.minutes(1),
    });
    const environment: ConsoleVariables = {
      REJOIN_STATE_MACHINE: stateMachine.stateMachineArn,
      REJOIN_COOKIE_KEY: `secretsmanager://${cookieKey.secretArn}`,
      REJOIN_TASK_FUNCTION: task.functionName,
    };
    const front = functions.add("Console", code, { environment, timeout: Duration.minutes(1) });

    if (clientSecret) grantSecret(front, clientSecret);
    allow(front, ["secretsmanager:GetSecretValue"], [cookieKey.secretArn]);
    allow(front, ["lambda:InvokeFunction"], [task.functionArn]);
    allow(front, ["states:StartExecution"], [stateMachine.stateMachineArn]);
    front.role?.attachInlinePolicy(this.#addLookUpPolicy(stateMachine));

    // A browser cannot sign requests for IAM. The function asks for sign-in itself.
    this.url = front.addFunctionUrl({ authType: FunctionUrlAuthType.NONE }).url;
    const stack = Stack.of(this);
    new CfnOutput(stack, "RejoinConsole", { value: this.url });
    new CfnOutput(stack, "RejoinConsoleCallback", {
      description: "Register this redirect URI at the OpenID provider",
      value: this.url + CALLBACK_PATH.slice(1),
    });
  }

  #addLookUpPolicy(stateMachine: StateMachine): Policy {
    const resources = [executionsOf(stateMachine)];
    const policy = new Policy(this, "LookUpRuns", {
      statements: [new PolicyStatement({ actions: ["states:DescribeExecution"], resources })],
    });
    Validations.of(policy).acknowledge({
      id: "AwsSolutions-IAM5",
      reason: "An execution is named when it starts. The pattern covers only this state machine's.",
    });
    return policy;
  }

  #addCookieKey(): Secret {
    const secret = new Secret(this, "CookieKey", {
      description: "Signs the cookies of Rejoin's console. A new value signs everyone out.",
      generateSecretString: { passwordLength: 48, excludePunctuation: true },
    });
    Validations.of(secret).acknowledge({
      id: "AwsSolutions-SMG4",
      reason: "Only the function reads it. To replace it takes one call, and signs everyone out.",
    });
    return secret;
  }
}

/** Throws unless the console can be hosted under this file. */
export function signInToHost({ console }: Topology): SignInSettings {
  if (!console) {
    throw new RejoinError(
      'The console is never deployed without sign-in. Add "signIn" under "console" in the topology file, as docs/console-access.md shows, or leave the console out.',
    );
  }
  if (console.url) {
    throw new RejoinError(
      'On AWS the console is at its function\'s URL. Take "url" out from under "console".',
    );
  }
  if (new URL(console.signIn.issuer).protocol !== "https:") {
    throw new RejoinError('A Lambda cannot reach an "issuer" on loopback. Give an https:// one.');
  }
  return console.signIn;
}
