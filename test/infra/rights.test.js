import { randomUUID } from "node:crypto";
import { Stack } from "aws-cdk-lib";
import { SecurityGroup, Vpc } from "aws-cdk-lib/aws-ec2";
import { AccountRootPrincipal, Role } from "aws-cdk-lib/aws-iam";
import { Key } from "aws-cdk-lib/aws-kms";
import { describe, expect, test } from "vitest";
import { arnOf } from "../kit/rig/template.js";
import { exampleStack } from "./stack.js";

const BASE = [
  "dynamodb:BatchGetItem",
  "dynamodb:PutItem",
  "dynamodb:Query",
  "logs:CreateLogStream",
  "logs:PutLogEvents",
];
const WORK = [...BASE, "dynamodb:BatchWriteItem"];
const SECRET = "secretsmanager:GetSecretValue";
const POLL = [...WORK, "sqs:SendMessage", "s3:GetObject", "s3:ListBucket", SECRET];
const ACTIONS = {
  Begin: WORK,
  Poll: POLL,
  Stage: [...WORK, "sqs:ReceiveMessage", "sqs:DeleteMessage", SECRET],
  SourceSync: WORK,
  ReverseJoin: WORK,
  AuxiliarySync: WORK,
  Export: [...WORK, SECRET],
  Advance: BASE,
  Report: WORK,
  Poller: [...POLL, "states:StartExecution"],
  Verify: [...WORK, "s3:GetObject", "s3:ListBucket", SECRET],
};

const actionsIn = (rights) => [...new Set(rights.map((right) => right.split(" ")[0]))].sort();
const rightsTo = (service, stack, name) =>
  stack.rightsOf(stack.roleOf(name)).filter((right) => right.startsWith(service));

describe("a function", () => {
  const stack = exampleStack();

  test.each(Object.entries(ACTIONS))("%s has only the actions that it uses", (name, actions) => {
    const rights = stack.rightsOf(stack.roleOf(name));

    expect(actionsIn(rights)).toEqual(actions.toSorted());
    expect(rights.filter((right) => right.endsWith(" *"))).toEqual([]);
  });

  test("has no managed policy, and no right to a dead letter", () => {
    expect(JSON.stringify(stack.resources("IAM::Role"))).not.toContain("ManagedPolicyArns");
    expect(JSON.stringify(stack.resources("IAM::Policy"))).not.toContain("-dead-");
  });
});

test("only Export writes a file, and only a target's, whose key is no pattern", () => {
  const stack = exampleStack({
    edit(connectors) {
      const person = { anchor: "ID", provision: true, deprovision: "delete" };
      const objects = { person: { ...person, export: { ID: "employeeId" } } };
      connectors.badges = { kind: "csv", path: "s3://doors/all*.csv", objects };
      connectors.directory.caFile = "s3://pki/ca.pem";
    },
  });
  const badges = `arn:aws:s3:::doors/all\${*}.csv`;

  expect(rightsTo("s3", stack, "Export")).toEqual([
    `s3:AbortMultipartUpload ${badges}`,
    `s3:GetObject ${badges}`,
    "s3:GetObject arn:aws:s3:::pki/ca.pem",
    "s3:ListBucket arn:aws:s3:::doors",
    "s3:ListBucket arn:aws:s3:::pki",
    `s3:PutObject ${badges}`,
  ]);
  expect(actionsIn(rightsTo("s3", stack, "Poll"))).toEqual(["s3:GetObject", "s3:ListBucket"]);
});

const ELSEWHERE = "arn:aws:secretsmanager:eu-west-1:111111111111:secret:ldap-AbCdEf";
const PARAMETER = `ssm:GetParameter ${arnOf("ssm", "parameter/a/ldap")}`;

test.each([
  ["secretsmanager://a/ldap#key", [`${SECRET} ${arnOf("secretsmanager", "secret:a/ldap-??????")}`]],
  [`secretsmanager://${ELSEWHERE}`, [`${SECRET} ${ELSEWHERE}`, `${SECRET} ${ELSEWHERE}-??????`]],
  ["ssm:///a/ldap", [PARAMETER]],
  [`ssm://${arnOf("ssm", "parameter/a/ldap")}`, [PARAMETER]],
])("the password %s, given through a variable, opens that secret alone", (PASSWORD, rights) => {
  const stack = exampleStack({
    edit: ({ directory }) => (directory.password = `\${PASSWORD}`),
    props: () => ({ variables: { PASSWORD } }),
  });

  expect(["secretsmanager", "ssm"].flatMap((s) => rightsTo(s, stack, "Export"))).toEqual(rights);
});

test("an operator gets what the commands use, and passwords only if that is granted too", () => {
  const { resources, rightsOf } = exampleStack({
    extend({ stack, rejoin }) {
      const role = (id) => new Role(stack, id, { assumedBy: new AccountRootPrincipal() });
      rejoin.grantOperate(role("Operator"));
      rejoin.grantReadConnectors(role("Planner"));
    },
  });
  const of = (name) => rightsOf(resources("IAM::Role").find(({ id }) => id.startsWith(name)).arn);

  expect(actionsIn(of("Operator"))).toEqual([
    "cloudformation:DescribeStacks",
    ...["BatchGetItem", "BatchWriteItem", "PutItem", "Query", "Scan"].map((a) => `dynamodb:${a}`),
    "s3:GetObject",
    "sqs:ReceiveMessage",
    ...["DescribeExecution", "GetExecutionHistory", "StartExecution"].map((a) => `states:${a}`),
  ]);
  expect(of("Operator").join("\n")).not.toMatch(/-changes-|example-hr-exports/);
  expect(actionsIn(of("Planner"))).toEqual(["s3:GetObject", "s3:ListBucket", SECRET]);
});

describe("a VPC", () => {
  test("holds only the functions that reach connected systems, whose code cannot change it", () => {
    const stack = exampleStack({ props: (scope) => ({ vpc: new Vpc(scope, "Vpc") }) });
    const those = (holds) => Object.keys(ACTIONS).filter(holds);
    const isDenial = ({ Effect, Condition }) =>
      Effect === "Deny" && "lambda:SourceFunctionArn" in Condition.ArnLike;

    const inside = those((name) => stack.functionNamed(name).Properties.VpcConfig);
    expect(inside).toEqual(["Poll", "Stage", "Export", "Poller", "Verify"]);
    expect(those((name) => rightsTo("ec2", stack, name).length > 0)).toEqual(inside);
    expect(those((name) => stack.statementsOf(stack.roleOf(name)).some(isDenial))).toEqual(inside);
  });

  test("is asked for when only its security groups are given", () => {
    const props = (scope) => ({
      securityGroups: [SecurityGroup.fromSecurityGroupId(scope, "Group", "sg-12345678")],
    });

    expect(() => exampleStack({ props })).toThrow('Add "vpc"');
  });
});

describe("a customer key", () => {
  const stack = exampleStack({ props: (scope) => ({ encryptionKey: new Key(scope, "Key") }) });
  const [key] = stack.resources("KMS::Key");

  test.each(["DynamoDB::Table", "SQS::Queue", "Logs::LogGroup", "SNS::Topic"])(
    "encrypts every %s",
    (type) => {
      const uses = stack.resources(type).map((each) => JSON.stringify(each).includes(key.arn));

      expect(new Set(uses)).toEqual(new Set([true]));
    },
  );

  test("is used by a function only through the services that it calls", () => {
    const usesOf = (name) =>
      stack
        .statementsOf(stack.roleOf(name))
        .filter(({ Resource }) => Resource === key.arn)
        .map(({ Action, Condition }) => `${Condition.StringEquals["kms:ViaService"]} ${Action}`);
    const table = "dynamodb.us-east-1.amazonaws.com kms:Decrypt";
    const logs = "logs.us-east-1.amazonaws.com kms:Decrypt,kms:GenerateDataKey";
    const queue = "sqs.us-east-1.amazonaws.com kms:Decrypt";

    expect(usesOf("Report")).toEqual([logs, table]);
    expect(usesOf("Stage")).toEqual([logs, table, queue]);
    expect(usesOf("Poller")).toEqual([logs, table, `${queue},kms:GenerateDataKey`]);
  });

  test.each(["cloudwatch.amazonaws.com", "logs.us-east-1.amazonaws.com"])(
    "admits %s",
    (Service) => {
      const Action = expect.arrayContaining(["kms:Decrypt", "kms:GenerateDataKey*"]);

      expect(key.Properties.KeyPolicy.Statement).toContainEqual(
        expect.objectContaining({ Effect: "Allow", Principal: { Service }, Action }),
      );
    },
  );

  test("may be in another stack, which then does not depend on this one", () => {
    const props = (scope) => ({
      encryptionKey: new Key(new Stack(scope.node.root, "Keys"), "Key"),
    });
    const [table] = exampleStack({ props }).resources("DynamoDB::Table");

    expect(table.Properties.SSESpecification.KMSMasterKeyId).toHaveProperty("Fn::ImportValue");
  });

  test("that is imported brings a warning, since its policy cannot be changed", () => {
    const { messages } = exampleStack({
      props: (scope) => ({
        encryptionKey: Key.fromKeyArn(scope, "Key", arnOf("kms", `key/${randomUUID()}`)),
      }),
    });

    expect(JSON.stringify(messages)).toContain("no alarm is delivered");
  });
});

describe("announcing", () => {
  const announcing = (announce) =>
    exampleStack({ edit: (_, file) => Object.assign(file, { announce }) });

  test("lets only the report publish, and only to that topic", () => {
    const sns = arnOf("sns", "waiting");
    const stack = announcing({ sns });

    expect(Object.keys(ACTIONS).flatMap((name) => rightsTo("sns", stack, name))).toEqual([
      `sns:Publish ${sns}`,
    ]);
    expect(rightsTo("sns", stack, "Report")).toHaveLength(1);
  });

  test("lets it read a webhook's URL, which is never deployed itself", () => {
    const stack = announcing({ webhook: "ssm://rejoin/hook" });

    expect(rightsTo("ssm", stack, "Report")).toEqual([
      `ssm:GetParameter ${arnOf("ssm", "parameter/rejoin/hook")}`,
    ]);
    expect(() => announcing({ webhook: "https://hooks.example.test/t0ps3cret" })).toThrow(
      /^(?!.*t0ps3cret).*a webhook's URL cannot be deployed/s,
    );
  });
});
