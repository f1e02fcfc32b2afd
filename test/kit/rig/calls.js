import { arnOf } from "./template.js";

const CREDENTIAL = /Credential=([^/]+)\/[^/]+\/[^/]+\/([^/]+)\//;
const S3_OPERATIONS = { GET: "GetObject", HEAD: "HeadObject", PUT: "PutObject" };

/** The operations that IAM knows by another name. */
const ACTIONS = {
  HeadObject: "GetObject",
  SendMessageBatch: "SendMessage",
  DeleteMessageBatch: "DeleteMessage",
};

const RESOURCES = {
  dynamodb: ({ TableName, RequestItems }) =>
    (TableName ? [TableName] : Object.keys(RequestItems)).map((name) =>
      arnOf("dynamodb", `table/${name}`),
    ),
  sqs: ({ QueueUrl }) => [arnOf("sqs", QueueUrl.split("/").at(-1))],
  s3: ({ path }) => [`arn:aws:s3:::${path}`],
  states: ({ stateMachineArn, executionArn }) => [stateMachineArn ?? executionArn],
  // Secrets Manager ends the ARN of each secret with six characters of its own.
  secretsmanager: ({ SecretId }) => [
    SecretId.startsWith("arn:") ? SecretId : arnOf("secretsmanager", `secret:${SecretId}-AbCdEf`),
  ],
  ssm: ({ Name }) => [arnOf("ssm", `parameter/${Name.replace(/^\//, "")}`)],
};

/** What a signed request asks for, and the right that it needs. */
export function callOf({ method, url, headers }, body) {
  const [, accessKey, service] = CREDENTIAL.exec(headers.authorization);
  const isS3 = service === "s3";
  const operation = isS3 ? S3_OPERATIONS[method] : headers["x-amz-target"]?.split(".")[1];
  if (!operation || !RESOURCES[service]) {
    throw new Error(`The rig does not know this call to ${service}: ${method} ${url}`);
  }
  const input = isS3 ? { path: decodeURIComponent(url.split("?")[0].slice(1)) } : JSON.parse(body);
  return {
    accessKey,
    service,
    operation,
    input,
    action: `${service}:${ACTIONS[operation] ?? operation}`,
    resources: RESOURCES[service](input),
    http: { method, url, headers, body },
  };
}

/** The table and the entries of a BatchWriteItem or BatchGetItem. Rejoin has one table. */
export function batchOf({ input }) {
  const [[table, requests]] = Object.entries(input.RequestItems);
  return { table, entries: requests.Keys ?? requests };
}

export function withInput(call, changes) {
  return { ...call, input: { ...call.input, ...changes } };
}

export function jsonAnswer(output, status = 200) {
  const headers = { "content-type": "application/x-amz-json-1.0" };
  return { status, headers, body: Buffer.from(JSON.stringify(output)) };
}

/** An error in the protocol of the service that was called. */
export function refusal({ service }, code, message, status = 400) {
  if (service !== "s3") return jsonAnswer({ __type: code, message }, status);
  const body = Buffer.from(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`);
  return { status, headers: { "content-type": "application/xml" }, body };
}

export function outputOf({ body }) {
  return JSON.parse(body);
}
