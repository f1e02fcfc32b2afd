import { Duration } from "aws-cdk-lib";
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  Stats,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import type { ConnectorPlan } from "../../functions/config/topology.ts";
import { hasToken } from "../../functions/handlers/lambda/metric-names.ts";
import { MINUTE_SECONDS, scheduleSeconds } from "../../functions/handlers/lambda/pace.ts";
import type { Signals } from "./signals.ts";

/** Frequent polls are judged over this long, so that a server's restart wakes nobody. */
const SHORTEST_POLL_PERIOD_SECONDS = 600;

export interface AlarmsProps {
  readonly signals: Signals;
  readonly topic: ITopic;
  readonly runbookUrl: string;
  readonly maxLag: Duration;
  /** Whether polls are expected. */
  readonly schedules: boolean;
}

interface Rule extends Partial<AlarmProps> {
  readonly id: string;
  readonly meaning: string;
  /** The anchor of its entry in the runbook. */
  readonly entry: string;
  readonly metric: AlarmProps["metric"];
}

/** Tells an operator when to look, and when all is well again. */
export class Alarms extends Construct {
  readonly all: readonly Alarm[];

  constructor(scope: Construct, id: string, props: AlarmsProps) {
    super(scope, id);
    const notify = new SnsAction(props.topic);
    this.all = rulesOf(props).map(({ id, meaning, entry, ...rule }) => {
      const alarm = new Alarm(this, id, {
        alarmDescription: `${meaning} What to do: [runbook](${props.runbookUrl}#${entry})`,
        comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
        threshold: 0,
        evaluationPeriods: 1,
        // A gauge is silent between polls, and that is no news.
        treatMissingData: TreatMissingData.IGNORE,
        ...rule,
      });
      alarm.addAlarmAction(notify);
      alarm.addOkAction(notify);
      return alarm;
    });
  }
}

function rulesOf({ signals, maxLag, schedules }: AlarmsProps): Rule[] {
  return [
    {
      id: "FailedRun",
      meaning: "A run has failed in the last hour.",
      entry: "failed-run",
      metric: signals.executions("Failed"),
      // A run that fails at each retry makes one alarm, and not one for each.
      evaluationPeriods: 12,
      datapointsToAlarm: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
    },
    ...(schedules ? signals.connectors.map((plan) => noSuccessfulPoll(signals, plan)) : []),
    ...signals.connectors.filter(hasToken).map(({ name }) => ({
      id: `RejectedToken-${name}`,
      meaning: `${name} rejects its token or client secret, so leavers keep their access there.`,
      entry: "rejected-token",
      metric: signals.gauge("RejectedToken", { connector: name }),
    })),
    {
      id: "Lag",
      meaning: `A change has waited for more than ${maxLag.toHumanString()}.`,
      entry: "lag",
      metric: signals.gauge("SyncLag"),
      threshold: maxLag.toSeconds(),
    },
    ...signals.deadLetters().map(([connector, metric]) => ({
      id: `DeadLetters-${connector}`,
      meaning: `Messages of ${connector} could not be staged.`,
      entry: "dead-letters",
      metric,
    })),
    {
      id: "Hold",
      meaning: "The brake holds destructive changes until a person decides.",
      entry: "hold",
      metric: signals.gauge("Holds"),
    },
    {
      id: "PersistentErrors",
      meaning: "Some objects have failed three times or more.",
      entry: "persistent-export-errors",
      metric: signals.gauge("PersistentErrors"),
    },
    {
      id: "Drift",
      meaning: "The last verification found objects that are not as the rules say.",
      entry: "drift",
      metric: signals.gauge("Drift"),
    },
    {
      id: "FailedVerification",
      meaning: "The last scheduled verification could not compare everything.",
      entry: "failed-verification",
      metric: signals.failedVerifications(),
    },
  ];
}

function noSuccessfulPoll(signals: Signals, plan: ConnectorPlan): Rule {
  const { name } = plan;
  const scanSeconds = Math.ceil((plan.scanSeconds ?? 0) / MINUTE_SECONDS) * MINUTE_SECONDS;
  const seconds = Math.max(scheduleSeconds(plan), scanSeconds, SHORTEST_POLL_PERIOD_SECONDS);
  return {
    id: `NoPoll-${name}`,
    meaning: `Polls of ${name} are failing, or have stopped.`,
    entry: "no-successful-poll",
    metric: signals
      .gauge("CheckpointAge", { connector: name })
      .with({ statistic: Stats.MINIMUM, period: Duration.seconds(seconds) }),
    // A poll that succeeds reports an age near zero, and a poller that has stopped reports nothing.
    // The three periods are longer than the rest between two scans and the longest scan together.
    threshold: seconds / 2,
    evaluationPeriods: 3,
    treatMissingData: TreatMissingData.BREACHING,
  };
}
