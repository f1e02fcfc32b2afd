import { Duration } from "aws-cdk-lib";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import {
  type ISecurityGroup,
  type IVpc,
  SecurityGroup,
  type SubnetSelection,
} from "aws-cdk-lib/aws-ec2";
import type { IGrantable } from "aws-cdk-lib/aws-iam";
import type { IKey } from "aws-cdk-lib/aws-kms";
import type { IFunction, ILayerVersion } from "aws-cdk-lib/aws-lambda";
import { type ILogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ScheduleExpression } from "aws-cdk-lib/aws-scheduler";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import type { IStateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import type { ConnectorPlan } from "../functions/config/topology.ts";
import { RejoinError } from "../functions/model/errors.ts";
import { grantConnect } from "./connector-rights.ts";
import { HostedConsole, signInToHost } from "./console.ts";
import { admitCloudWatch } from "./customer-key.ts";
import { requireBundledDrivers } from "./drivers.ts";
import { Functions } from "./functions.ts";
import { Alarms } from "./monitoring/alarms.ts";
import { addDashboard } from "./monitoring/dashboard.ts";
import { Signals } from "./monitoring/signals.ts";
import { addAlarmTopic } from "./monitoring/topic.ts";
import { OperatorAccess } from "./operator-access.ts";
import { Schedules } from "./schedules.ts";
import { shippedTopology } from "./shipped-topology.ts";
import { State } from "./state.ts";
import { Workflow } from "./workflow.ts";

// The package's type declarations are this file's alone, so its public types name none of ours.

export interface RejoinProps {
  /** The path of the topology file. It is deployed with its comments, and with its modules. */
  readonly topologyFile: string;
  /** Values for the file's `${NAME}`s. They go into the template, so none may be a secret. */
  readonly variables?: Readonly<Record<string, string>>;
  /** With `false`, nothing runs until someone starts it. @default true */
  readonly schedules?: boolean;
  /** Hosts the web console at a public address. The file must have sign-in. @default false */
  readonly console?: boolean;
  /** When the full run starts. @default the first of each month at 03:00 UTC */
  readonly fullRun?: ScheduleExpression;
  /** When all systems are verified, or `false` for never. @default Sundays at 05:00 UTC */
  readonly verification?: ScheduleExpression | false;
  /** Where the functions that reach connected systems run. @default outside any VPC */
  readonly vpc?: IVpc;
  /** @default the VPC's private subnets */
  readonly vpcSubnets?: SubnetSelection;
  /** @default a new group that allows all outbound traffic */
  readonly securityGroups?: ISecurityGroup[];
  /** For the functions that reach connected systems, with a driver for SQL Server or Oracle. */
  readonly layers?: ILayerVersion[];
  /** Encrypts the table, the queues, the logs and a new alarm topic. @default AWS's own keys */
  readonly encryptionKey?: IKey;
  /** @default three months */
  readonly logRetention?: RetentionDays;
  /** Where alarms go. @default a new topic */
  readonly alarmTopic?: ITopic;
  /** How long a change may wait before an alarm. @default one hour */
  readonly maxLag?: Duration;
  /** Where your operators read the runbook. Alarms link to it. @default "docs/runbook.md" */
  readonly runbookUrl?: string;
}

/** One topology on AWS: its state, functions, state machine, schedules and monitoring. */
export class Rejoin extends Construct {
  readonly table: ITable;
  readonly stateMachine: IStateMachine;
  readonly alarmTopic: ITopic;
  readonly logGroup: ILogGroup;
  /** The functions that reach connected systems, to admit them to a key or through a firewall. */
  readonly connectorFunctions: readonly IFunction[];
  /** The function that announces waiting items, to admit it to the key of a topic or a secret. */
  readonly announcer: IFunction;
  /** The address of the web console, if it is hosted. */
  readonly consoleUrl?: string;
  readonly #connectors: readonly ConnectorPlan[];
  readonly #access: OperatorAccess;

  constructor(scope: Construct, id: string, props: RejoinProps) {
    super(scope, id);
    const { topologyFile, variables = {}, schedules = true, encryptionKey, layers } = props;
    const shipped = shippedTopology(topologyFile, variables);
    const { connectors } = shipped.topology;
    if (!layers?.length) requireBundledDrivers(connectors);
    const signIn = props.console ? signInToHost(shipped.topology) : undefined;
    if (encryptionKey) admitCloudWatch(this, encryptionKey);

    const names = connectors.map(({ name }) => name);
    const state = new State(this, "State", { connectors: names, encryptionKey });
    const functions = new Functions(this, "Functions", {
      state,
      shipped,
      variables,
      encryptionKey,
      logRetention: props.logRetention ?? RetentionDays.THREE_MONTHS,
      layers,
      network: this.#network(props),
    });
    const { stateMachine } = new Workflow(this, "Workflow", { functions });
    const verifier = functions.named("Verify");
    if (schedules) {
      new Schedules(this, "Schedules", {
        connectors,
        poller: functions.named("Poller"),
        verifier,
        stateMachine,
        fullRun: props.fullRun,
        verification: props.verification,
      });
    }

    if (signIn) {
      const parts = { shipped, signIn, functions, stateMachine };
      this.consoleUrl = new HostedConsole(this, "Console", parts).url;
    }

    this.table = state.table;
    this.stateMachine = stateMachine;
    this.alarmTopic = props.alarmTopic ?? addAlarmTopic(this, encryptionKey);
    this.logGroup = functions.logGroup;
    this.connectorFunctions = functions.connecting;
    this.announcer = functions.named("Report");
    this.#connectors = connectors;
    this.#access = new OperatorAccess(this, "Access", {
      topologyFile: functions.topologyFile,
      variables,
      state,
      stateMachine,
    });
    this.#monitor(new Signals(connectors, state, stateMachine, verifier), { ...props, schedules });
  }

  /** Grants what `rejoin --stack` needs, short of reading the connected systems. */
  grantOperate(grantee: IGrantable): void {
    this.#access.grant(grantee);
  }

  /** Grants what `check`, `plan`, `verify` and `changes` need besides: files and secrets. */
  grantReadConnectors(grantee: IGrantable): void {
    for (const plan of this.#connectors) grantConnect(grantee, plan);
  }

  #network({ vpc, vpcSubnets, securityGroups }: RejoinProps) {
    if (!vpc && (vpcSubnets || securityGroups)) {
      throw new RejoinError('"vpcSubnets" and "securityGroups" have no effect alone. Add "vpc".');
    }
    if (!vpc) return undefined;
    securityGroups ??= [new SecurityGroup(this, "SecurityGroup", { vpc })];
    return { vpc, vpcSubnets, securityGroups };
  }

  #monitor(signals: Signals, props: RejoinProps & { schedules: boolean }): void {
    const alarms = new Alarms(this, "Alarms", {
      signals,
      topic: this.alarmTopic,
      schedules: props.schedules,
      maxLag: props.maxLag ?? Duration.hours(1),
      runbookUrl: props.runbookUrl ?? "docs/runbook.md",
    });
    addDashboard(this, signals, alarms.all);
  }
}
