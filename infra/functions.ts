import { join } from "node:path";
import { Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import * as lambda from "aws-cdk-lib/aws-lambda";
import { LogGroup, type RetentionDays } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import {
  type HandlerName,
  type StackVariables,
  TOPOLOGY_FILE,
} from "../functions/handlers/lambda/deployment.ts";
import { FUNCTIONS } from "../functions/workflow/state-machine.ts";
import { bundleFolderOf, moduleOf, writeBundle } from "./bundle.ts";
import { allowKeyThrough } from "./customer-key.ts";
import { CONNECTING, grantFunction } from "./function-rights.ts";
import { grantNetworkInterfaces } from "./network.ts";
import type { ShippedTopology } from "./shipped-topology.ts";
import type { State } from "./state.ts";
import type { Variables } from "./variables.ts";

/** The most that Lambda allows. A full read has to fit in one invocation. */
export const FUNCTION_TIMEOUT = Duration.minutes(15);

/** The functions that the schedules call. For each, its next call is its retry. */
const SCHEDULED: Partial<Record<HandlerName, lambda.FunctionOptions>> = {
  // It runs all month and mostly waits, so it is small.
  Poller: { memorySize: 512, retryAttempts: 0, maxEventAge: Duration.minutes(1) },
  Verify: { retryAttempts: 0, maxEventAge: Duration.hours(1) },
};

export interface FunctionsProps {
  readonly state: State;
  readonly shipped: ShippedTopology;
  readonly variables: Variables;
  readonly logRetention: RetentionDays;
  readonly encryptionKey?: IKey;
  /** Where the functions that reach connected systems run. */
  readonly network?: Pick<lambda.FunctionOptions, "vpc" | "vpcSubnets" | "securityGroups">;
  /** For those functions too. */
  readonly layers?: lambda.ILayerVersion[];
}

/** One Lambda function for each task of the workflow, for polls and for verification, each with a role. */
export class Functions extends Construct {
  readonly logGroup: LogGroup;
  /** The path of the topology file as the functions have it. */
  readonly topologyFile: string;
  readonly #props: FunctionsProps;
  readonly #byName = new Map<HandlerName, lambda.Function>();

  constructor(scope: Construct, id: string, props: FunctionsProps) {
    super(scope, id);
    this.#props = props;
    // One group for all, so that one search follows a run.
    this.logGroup = new LogGroup(this, "Logs", {
      retention: props.logRetention,
      encryptionKey: props.encryptionKey,
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    const folder = bundleFolderOf(this);
    writeBundle(folder, props.shipped.files);
    this.topologyFile = join(folder, TOPOLOGY_FILE);
    const code = lambda.Code.fromAsset(folder);
    for (const name of [...FUNCTIONS, "Poller", "Verify"] as const) {
      this.add(name, code, SCHEDULED[name]);
    }
    Validations.of(this).acknowledge({
      id: "AwsSolutions-L1",
      reason: "Node 24 is the newest runtime that the bundles are tested on.",
    });
  }

  /** Those that reach connected systems. */
  get connecting(): lambda.Function[] {
    return CONNECTING.flatMap((name) => this.#byName.get(name) ?? []);
  }

  named(name: HandlerName): lambda.Function {
    const task = this.#byName.get(name);
    if (!task) throw new Error(`There is no function ${name}`);
    return task;
  }

  add(name: HandlerName, code: lambda.Code, options: lambda.FunctionOptions = {}): lambda.Function {
    const props = this.#props;
    const { state, shipped, variables } = props;
    const connects = CONNECTING.includes(name);
    const network = connects ? props.network : undefined;
    const role = new Role(this, `${name}Role`, {
      assumedBy: new ServicePrincipal("lambda.amazonaws.com"),
    });
    this.logGroup.grantWrite(role);
    allowKeyThrough("logs", props.encryptionKey, role, ["kms:Decrypt", "kms:GenerateDataKey"]);
    grantFunction(name, role, state, shipped.topology);
    if (network) grantNetworkInterfaces(role);

    const stackVariables: StackVariables = {
      REJOIN_STACK: Stack.of(this).stackName,
      REJOIN_TABLE: state.table.tableName,
      REJOIN_QUEUE_PREFIX: state.queuePrefix,
    };
    const added = new lambda.Function(this, name, {
      code,
      handler: `${moduleOf(name)}.handler`,
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.ARM_64,
      memorySize: 1024,
      timeout: FUNCTION_TIMEOUT,
      role,
      logGroup: this.logGroup,
      layers: connects ? props.layers : undefined,
      ...network,
      ...options,
      environment: { ...variables, ...stackVariables, ...options.environment },
    });
    this.#byName.set(name, added);
    return added;
  }
}
