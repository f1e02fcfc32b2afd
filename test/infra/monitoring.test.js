import { readFileSync } from "node:fs";
import { Duration } from "aws-cdk-lib";
import { Topic } from "aws-cdk-lib/aws-sns";
import { expect, test } from "vitest";
import { scanSeconds, scheduleSeconds } from "../../functions/handlers/lambda/pace.ts";
import { FUNCTION_TIMEOUT } from "../../infra/functions.ts";
import { instanceOverFiles } from "../handlers/instance.js";
import { exampleStack } from "./stack.js";

const example = exampleStack();
const app = {
  kind: "scim",
  url: "https://app.example.test/scim/v2",
  token: "secretsmanager://rejoin/app",
  objects: { person: { join: [{ employeeId: "externalId" }] } },
};
const alarmsOf = ({ resources }) =>
  resources("CloudWatch::Alarm").map(({ Properties }) => Properties);
const linkOf = ({ AlarmDescription }) => /\[runbook\]\((.*)\)$/.exec(AlarmDescription)[1];
const alarmsFor = (stack, entry) =>
  alarmsOf(stack).filter((alarm) => linkOf(alarm).endsWith(`#${entry}`));
const label = (namespace, name, dimensions) =>
  [namespace, name, ...dimensions.map((pair) => pair.join("=")).sort()].join(" ");

/** Every metric that an alarm or a graph names. */
function watchedMetrics() {
  const [{ Properties }, ...others] = example.resources("CloudWatch::Dashboard");
  expect(others).toEqual([]);
  const graphed = JSON.parse(Properties.DashboardBody)
    .widgets.flatMap(({ properties }) => properties.metrics ?? [])
    .map((row) => row.filter((cell) => typeof cell === "string"))
    .map(([namespace, name, ...cells]) => {
      const pairs = cells.flatMap((cell, index) => (index % 2 ? [[cells[index - 1], cell]] : []));
      return label(namespace, name, pairs);
    });
  const alarmed = alarmsOf(example).map(({ Namespace, MetricName, Dimensions }) =>
    label(Namespace, MetricName, Dimensions.map(Object.values)),
  );
  return [...new Set([...graphed, ...alarmed])].sort();
}

/** Verifies, polls both connectors, and reports on a run in which everything happened once. */
async function emittedMetrics() {
  const { invoke, site, metrics } = await instanceOverFiles();
  await site.run();
  await invoke("verify", {});
  for (const connector of ["hr", "directory"]) await invoke("poller", { connector });
  const progress = await invoke("begin", { execution: "run-2", input: {} });
  const counters = ["added", "modified", "renamed", "deleted"]
    .flatMap((effect) => [`hr/imported/${effect}`, `directory/exported/${effect}`])
    .concat(["projected", "joined", "reverseJoined", "deleted"].map((to) => `identities/${to}`));
  await invoke("report", { ...progress, counts: Object.fromEntries(counters.map((c) => [c, 1])) });
  const labels = metrics.map((m) => label(m.namespace, m.name, Object.entries(m.dimensions)));
  return [...new Set(labels)].sort();
}

test("the handlers emit every metric that is watched, with its dimensions, and no other", async () => {
  const custom = watchedMetrics().filter((metric) => !metric.startsWith("AWS/"));

  expect(await emittedMetrics()).toEqual(custom);
  expect(custom).toHaveLength(20);
});

test("the other metrics are AWS's own, of Verify, these dead-letter queues and this machine", () => {
  const [machine] = example.resources("StepFunctions::StateMachine");
  const deadLetters = example
    .resources("SQS::Queue")
    .map(({ Properties }) => Properties.QueueName)
    .filter((name) => name.includes("-dead-"));

  expect(watchedMetrics().filter((metric) => metric.startsWith("AWS/"))).toEqual([
    `AWS/Lambda Errors FunctionName=${example.functionNamed("Verify").id}`,
    ...deadLetters
      .sort()
      .map((name) => `AWS/SQS ApproximateNumberOfMessagesVisible QueueName=${name}`),
    `AWS/States ExecutionsFailed StateMachineArn=${machine.arn}`,
    `AWS/States ExecutionsSucceeded StateMachineArn=${machine.arn}`,
  ]);
});

test("each alarm links to an entry of the runbook, and each entry has an alarm", () => {
  const entries = readFileSync("docs/runbook.md", "utf8")
    .match(/(?<=^## ).*/gm)
    .map((heading) => `docs/runbook.md#${heading.toLowerCase().replaceAll(" ", "-")}`);

  const stack = exampleStack({ edit: (connectors) => Object.assign(connectors, { app }) });

  expect([...new Set(alarmsOf(stack).map(linkOf))]).toEqual(entries);
  expect(entries).toHaveLength(9);
  expect(alarmsFor(stack, "rejected-token")).toMatchObject([
    {
      MetricName: "RejectedToken",
      Dimensions: expect.arrayContaining([{ Name: "connector", Value: "app" }]),
      Threshold: 0,
    },
  ]);
});

test("alarms and recoveries go to a new topic, which admits this account's CloudWatch", () => {
  const [{ arn }] = example.resources("SNS::Topic");
  const [{ Properties }] = example.resources("SNS::TopicPolicy");

  for (const alarm of alarmsOf(example)) {
    expect(alarm).toMatchObject({ AlarmActions: [arn], OKActions: [arn] });
  }
  expect(Properties.PolicyDocument.Statement).toContainEqual(
    expect.objectContaining({
      Effect: "Allow",
      Action: "sns:Publish",
      Principal: { Service: "cloudwatch.amazonaws.com" },
      Condition: { StringEquals: { "aws:SourceAccount": "000000000000" } },
    }),
  );
});

test("a given topic, lag and runbook are used, and that topic's policy is left alone", () => {
  const arn = "arn:aws:sns:us-east-1:000000000000:pager";
  const stack = exampleStack({
    props: (scope) => ({
      alarmTopic: Topic.fromTopicArn(scope, "Pager", arn),
      maxLag: Duration.minutes(10),
      runbookUrl: "https://wiki.example.test/rejoin",
    }),
  });
  const [lag] = alarmsFor(stack, "lag");

  expect(lag).toMatchObject({ AlarmActions: [arn], Threshold: 600 });
  expect(linkOf(lag)).toBe("https://wiki.example.test/rejoin#lag");
  expect([...stack.resources("SNS::Topic"), ...stack.resources("SNS::TopicPolicy")]).toEqual([]);
});

test("the poll alarm follows each connector's pace, and takes silence for failure", () => {
  const stack = exampleStack({ edit: ({ directory }) => (directory.pollEvery = "24h") });
  const rule = { Statistic: "Minimum", EvaluationPeriods: 3, TreatMissingData: "breaching" };

  expect(alarmsFor(stack, "no-successful-poll")).toMatchObject([
    { ...rule, Period: 600, Threshold: 300 },
    { ...rule, Period: 86_400, Threshold: 43_200 },
  ]);
});

test("a system that is scanned every quarter of an hour never trips the poll alarm", () => {
  const [{ Period, Threshold, EvaluationPeriods }] = alarmsFor(example, "no-successful-poll");
  const longestAge = scanSeconds({}) + scheduleSeconds({}) + FUNCTION_TIMEOUT.toSeconds();

  // The alarm needs an age that starts above its threshold, and grows through all of its periods.
  expect(longestAge).toBeLessThan(Threshold + Period * EvaluationPeriods);
});

test("with the schedules off there is none, and no alarm expects a poll", () => {
  const stack = exampleStack({ props: () => ({ schedules: false }) });

  expect(stack.resources("Scheduler::Schedule")).toEqual([]);
  expect(alarmsOf(stack).map((alarm) => alarm.TreatMissingData)).not.toContain("breaching");
  expect(alarmsFor(stack, "failed-run")).toHaveLength(1);
});
