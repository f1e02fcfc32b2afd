import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { ScheduleExpression } from "aws-cdk-lib/aws-scheduler";
import { beforeAll, expect, test } from "vitest";
import { deploymentSchema, queuesOf } from "../../functions/store/aws/deployment.ts";
import { MAX_DELIVERIES } from "../../functions/store/queue.ts";
import { FUNCTIONS, stateMachine } from "../../functions/workflow/state-machine.ts";
import { Rejoin } from "../../infra/rejoin.ts";
import { definitionOf, resolve } from "../kit/rig/template.js";
import { exampleStack, inspect } from "./stack.js";

const SECRET = "s3cret-in-the-environment";
const TASK_TIMEOUT_SECONDS = 960;
const BASE = 'ou=a \\ \\"b\\",dc=example';
const EXAMPLE = await readFile("examples/aws/rejoin.yaml", "utf8");
const TYPED = EXAMPLE.replace("ou=people,dc=example,dc=com", () => `\${BASE}`);
let outdir;
let stack;

function synth(...options) {
  const env = { ...process.env, CDK_OUTDIR: outdir, LDAP_PASSWORD: SECRET };
  return promisify(execFile)("npm", ["run", "--silent", "synth", "--", ...options], { env });
}

async function filesIn(folder, names = /./) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && names.test(entry.name))
    .map((f) => join(f.parentPath, f.name));
  return (await Promise.all(paths.map((path) => readFile(path, "utf8")))).join("");
}

const bundle = () => stack.folderOf(stack.functionNamed("Begin").Properties.Code);
const machine = () => stack.resources("StepFunctions::StateMachine")[0];
const schedulesOf = ({ resources }) =>
  resources("Scheduler::Schedule").map(({ Properties }) => Properties);

beforeAll(async () => {
  outdir = await mkdtemp(join(tmpdir(), "rejoin-synth-"));
  const config = join(outdir, "typed.yaml");
  await writeFile(config, TYPED);
  await synth("--config", config, "--variable", `BASE=${BASE}`);
  stack = inspect(outdir);
  return () => rm(outdir, { recursive: true });
});

test("the table is keyed as the store expects, billed on demand and hard to lose", () => {
  expect(stack.resources("DynamoDB::Table")).toMatchObject([
    {
      DeletionPolicy: "Retain",
      UpdateReplacePolicy: "Retain",
      Properties: {
        BillingMode: "PAY_PER_REQUEST",
        DeletionProtectionEnabled: true,
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        KeySchema: [
          { AttributeName: "pk", KeyType: "HASH" },
          { AttributeName: "sk", KeyType: "RANGE" },
        ],
        AttributeDefinitions: [{ AttributeType: "S" }, { AttributeType: "S" }],
      },
    },
  ]);
});

test.each(["hr", "directory"])("%s has an encrypted FIFO queue with dead letters", (connector) => {
  const queues = stack.resources("SQS::Queue").filter((q) => q.arn.endsWith(`-${connector}.fifo`));
  const RedrivePolicy = { deadLetterTargetArn: queues[0].arn, maxReceiveCount: MAX_DELIVERIES };
  const both = { FifoQueue: true, SqsManagedSseEnabled: true };
  const tlsOnly = stack
    .resources("SQS::QueuePolicy")
    .flatMap(({ Properties }) => Properties.PolicyDocument.Statement)
    .filter((s) => s.Effect === "Deny" && s.Condition.Bool["aws:SecureTransport"] === "false");

  expect(queues.map(({ Properties }) => Properties)).toMatchObject([
    { ...both, MessageRetentionPeriod: 14 * 86_400 },
    { ...both, MessageRetentionPeriod: 4 * 86_400, VisibilityTimeout: 300, RedrivePolicy },
  ]);
  for (const { arn } of queues) expect(tlsOnly.map(({ Resource }) => Resource)).toContain(arn);
});

test("the longest connector name fits a queue's", () => {
  const { resources } = exampleStack({
    edit: (connectors) => (connectors["x".repeat(40)] = connectors.hr),
  });

  const lengths = resources("SQS::Queue").map(({ Properties }) => Properties.QueueName.length);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(80);
});

test.each([...FUNCTIONS, "Poller", "Verify"])(
  "%s runs on Node 24 and arm64, and its logs expire",
  (name) => {
    const { Properties } = stack.functionNamed(name);
    const [table] = stack.resources("DynamoDB::Table");
    const [logs] = stack.resources("Logs::LogGroup");

    expect(Properties).toMatchObject({
      Runtime: "nodejs24.x",
      Architectures: ["arm64"],
      Environment: { Variables: { REJOIN_TABLE: table.id, REJOIN_STACK: "Rejoin", BASE } },
      LoggingConfig: { LogGroup: logs.id },
    });
    expect(Properties.Timeout).toBeLessThan(TASK_TIMEOUT_SECONDS);
    expect(logs.Properties.RetentionInDays).toBe(90);
  },
);

test("the definition is the one that the command runs", () => {
  expect(definitionOf(stack.template)).toEqual(
    stateMachine({
      arnOf: (name) => stack.functionNamed(name).arn,
      startExecutionArn: "arn:aws:states:::states:startExecution",
      timeoutSeconds: TASK_TIMEOUT_SECONDS,
      retries: true,
    }),
  );
});

test("the machine may call each task and start itself, and no more", () => {
  const calls = FUNCTIONS.map((name) => `lambda:InvokeFunction ${stack.functionNamed(name).arn}`);

  expect(stack.rightsOf(machine().Properties.RoleArn)).toEqual([
    ...calls.sort(),
    `states:StartExecution ${machine().arn}`,
  ]);
});

test("polls come each minute with no retry, a verification weekly and a full run monthly", () => {
  const poller = stack.functionNamed("Poller");
  const verify = stack.functionNamed("Verify");
  const poll = (connector) => ({
    Arn: poller.arn,
    Input: JSON.stringify({ connector }),
    RetryPolicy: { MaximumRetryAttempts: 0 },
  });
  const schedules = schedulesOf(stack);

  expect(schedules).toMatchObject([
    { ScheduleExpression: "rate(1 minute)", Target: poll("hr") },
    { ScheduleExpression: "rate(1 minute)", Target: poll("directory") },
    { ScheduleExpression: "cron(0 5 ? * SUN *)", Target: { Arn: verify.arn, Input: "{}" } },
    {
      ScheduleExpression: "cron(0 3 1 * ? *)",
      Target: { Arn: machine().arn, Input: '{"mode":"full"}' },
    },
  ]);
  expect(stack.resources("Lambda::EventInvokeConfig")).toMatchObject([
    { Properties: { FunctionName: poller.id, MaximumRetryAttempts: 0 } },
    { Properties: { FunctionName: verify.id, MaximumRetryAttempts: 0 } },
  ]);
  expect(stack.rightsOf(schedules[0].Target.RoleArn)).toEqual([
    `lambda:InvokeFunction ${poller.arn}`,
    `lambda:InvokeFunction ${verify.arn}`,
    `states:StartExecution ${machine().arn}`,
  ]);
});

test("pollEvery sets the schedule down to a minute, and verification can be turned off", () => {
  const paced = exampleStack({
    edit({ hr, directory }) {
      hr.pollEvery = "10s";
      directory.pollEvery = "120s";
    },
    props: () => ({ verification: false }),
  });

  expect(schedulesOf(paced).map(({ ScheduleExpression }) => ScheduleExpression)).toEqual([
    "rate(1 minute)",
    "rate(2 minutes)",
    "cron(0 3 1 * ? *)",
  ]);
});

test("the verification and the full run can be moved", () => {
  const verification = ScheduleExpression.cron({ minute: "15" });
  const fullRun = ScheduleExpression.cron({ hour: "1", minute: "30" });
  const schedules = schedulesOf(exampleStack({ props: () => ({ fullRun, verification }) }));

  expect(schedules.at(-2).ScheduleExpression).toBe("cron(15 * * * ? *)");
  expect(schedules.at(-1).ScheduleExpression).toBe("cron(30 1 * * ? *)");
});

test("one output leads the command to the state, the machine and the topology", async () => {
  const output = resolve(stack.template, stack.template.Outputs.RejoinDeployment.Value);
  const { queuePrefix, topologyUrl, ...rest } = deploymentSchema.parse(JSON.parse(output));
  const asset = stack.folderOf({ S3Key: /^s3:\/\/[^/]+\/(.+)/.exec(topologyUrl)[1] });

  expect(rest).toEqual({
    tableName: stack.resources("DynamoDB::Table")[0].id,
    stateMachineArn: machine().arn,
    variables: { BASE },
  });
  expect(stack.resources("SQS::Queue").map(({ Properties }) => Properties.QueueName)).toContain(
    queuesOf(queuePrefix, "hr").queue.split("/").at(-1),
  );
  expect(await readFile(asset, "utf8")).toBe(TYPED);
});

test("a second construct in a stack is refused, since the command could not tell them apart", () => {
  const extend = ({ stack, topologyFile }) => new Rejoin(stack, "Second", { topologyFile });

  expect(() => exampleStack({ extend })).toThrow("Give each a stack of its own");
});

test("the bundle is small, and has neither lmdb nor the local state machine", async () => {
  const code = await filesIn(bundle());
  const onDemand = await filesIn(join(bundle(), "on-demand"));
  const drivers = await filesIn(bundle(), /^(mysql|postgres|scim)-/);

  expect(code.length - onDemand.length - drivers.length).toBeLessThan(2_200_000);
  expect(drivers.length).toBeLessThan(2_000_000);
  expect(onDemand.length).toBeLessThan(1_200_000);
  expect(code).not.toMatch(/lmdb|taskResourceLocalHandlers/);
});

test("the topology ships as typed, and nothing from the environment ships at all", async () => {
  expect(await readFile(join(bundle(), "rejoin.yaml"), "utf8")).toBe(TYPED);
  expect(await filesIn(outdir)).not.toContain(SECRET);
});

test("a topology that cannot be deployed fails with its cause and no stack trace", async () => {
  const { code, stderr } = await synth("--config", "missing.yaml").catch((error) => error);

  expect(code).toBe(1);
  expect(stderr).toMatch(/^Cannot read the topology file missing.yaml .*\n$/);
});
