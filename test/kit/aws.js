import { randomUUID } from "node:crypto";
import { DynamoDB, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import { SQS } from "@aws-sdk/client-sqs";
import { buildApp } from "fauxqs";
import { queuesOf } from "../../functions/store/aws/deployment.ts";
import { openAwsHome } from "../../functions/store/aws/home.ts";
import { MAX_DELIVERIES } from "../../functions/store/queue.ts";
import { startDynamoDb } from "./dynamodb.js";
import { startS3 } from "./s3.js";
import { startSecrets } from "./secrets.js";

const host = "127.0.0.1";
const region = "us-east-1";
const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };

/** Starts stand-ins for DynamoDB, SQS, SNS, STS, S3, Secrets Manager and SSM in this process. */
export async function startAws() {
  const dynamoServer = await startDynamoDb();
  const sqsServer = buildApp({ logger: false });
  const sqsUrl = await sqsServer.listen({ host, port: 0 });
  const s3 = await startS3();
  const secrets = await startSecrets();

  const clientConfig = {
    dynamodb: { region, credentials, endpoint: dynamoServer.url },
    sqs: { region, credentials, endpoint: sqsUrl, useQueueUrlAsEndpoint: false },
  };
  const inProcess = {
    ...clientConfig,
    dynamodb: { ...clientConfig.dynamodb, requestHandler: dynamoServer.requestHandler },
  };
  const dynamodb = new DynamoDB(clientConfig.dynamodb);
  const sqs = new SQS(clientConfig.sqs);

  return {
    clientConfig,
    dynamodb: dynamoServer,
    s3,
    secrets,
    putObject: s3.putObject,
    getObject: s3.getObject,
    setSecret: secrets.setSecret,
    setParameter: secrets.setParameter,

    /** Points a client that has no `clientConfig` at the stand-ins. */
    env: {
      AWS_ENDPOINT_URL_DYNAMODB: dynamoServer.url,
      AWS_ENDPOINT_URL_SQS: sqsUrl,
      AWS_ENDPOINT_URL_SNS: sqsUrl,
      AWS_ENDPOINT_URL_STS: sqsUrl,
      AWS_ENDPOINT_URL_S3: s3.url,
      AWS_ENDPOINT_URL_SECRETS_MANAGER: secrets.url,
      AWS_ENDPOINT_URL_SSM: secrets.url,
      AWS_REGION: region,
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: "true",
    },

    /** A home on a fresh table and queues. Unacknowledged messages come back at once by default. */
    async createHome(connectorNames = [], { visibilitySeconds = 0 } = {}) {
      const tableName = await createTable(dynamodb);
      const queueUrls = {};
      for (const name of connectorNames) {
        queueUrls[name] = await createQueues(sqs, queuesOf(tableName, name), visibilitySeconds);
      }
      // fauxqs knows a queue only by the URL that it gave out, whose host is not its own.
      const queuePrefix = Object.values(queueUrls)[0]?.queue.replace(/[^/]*$/, tableName);
      const settings = { tableName, queueUrls, clientConfig };
      return { home: openAwsHome({ ...settings, clientConfig: inProcess }), settings, queuePrefix };
    },

    async stop() {
      dynamodb.destroy();
      sqs.destroy();
      await Promise.all([dynamoServer.stop(), sqsServer.close(), s3.stop(), secrets.stop()]);
    },
  };
}

async function createTable(dynamodb) {
  const TableName = randomUUID();
  await dynamodb.createTable({
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: [
      { AttributeName: "pk", AttributeType: "S" },
      { AttributeName: "sk", AttributeType: "S" },
    ],
    KeySchema: [
      { AttributeName: "pk", KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ],
  });
  await waitUntilTableExists({ client: dynamodb, minDelay: 0.01, maxWaitTime: 30 }, { TableName });
  return TableName;
}

async function createQueues(sqs, names, visibilitySeconds) {
  const deadLetters = await createFifoQueue(sqs, names.deadLetters, {});
  const { Attributes } = await sqs.getQueueAttributes({
    QueueUrl: deadLetters,
    AttributeNames: ["QueueArn"],
  });
  const queue = await createFifoQueue(sqs, names.queue, {
    VisibilityTimeout: String(visibilitySeconds),
    RedrivePolicy: JSON.stringify({
      deadLetterTargetArn: Attributes.QueueArn,
      maxReceiveCount: MAX_DELIVERIES,
    }),
  });
  return { queue, deadLetters };
}

async function createFifoQueue(sqs, QueueName, attributes) {
  const { QueueUrl } = await sqs.createQueue({
    QueueName,
    Attributes: { FifoQueue: "true", ...attributes },
  });
  return QueueUrl;
}
