import { DynamoDBClient, type DynamoDBClientConfig } from "@aws-sdk/client-dynamodb";
import { SQSClient, type SQSClientConfig } from "@aws-sdk/client-sqs";
import { RejoinError } from "../../model/errors.ts";
import { chunkedTable } from "../chunked/table.ts";
import type { Home } from "../home.ts";
import { type QueueUrls, sqsQueue } from "./queue.ts";
import { dynamoTable } from "./table.ts";

export interface AwsHomeSettings {
  readonly tableName: string;
  /** By connector. */
  readonly queueUrls: Readonly<Record<string, QueueUrls>>;
  /** Laid over the defaults and the SDK's environment variables. */
  readonly clientConfig?: {
    readonly dynamodb?: DynamoDBClientConfig;
    readonly sqs?: SQSClientConfig;
  };
}

const DEFAULTS = {
  // A first sync outruns a new table, which throttles until it has grown.
  maxAttempts: 8,
  // Left alone, the SDK waits on a dead connection until the Lambda is stopped.
  requestHandler: { connectionTimeout: 5000, requestTimeout: 30_000, throwOnRequestTimeout: true },
};

/** The state in DynamoDB and SQS. */
export function openAwsHome({ tableName, queueUrls, clientConfig }: AwsHomeSettings): Home {
  const dynamodb = new DynamoDBClient({ ...DEFAULTS, ...clientConfig?.dynamodb });
  const sqs = new SQSClient({ ...DEFAULTS, useQueueUrlAsEndpoint: false, ...clientConfig?.sqs });
  const queues = new Map(
    Object.entries(queueUrls).map(([connector, urls]) => [connector, sqsQueue(sqs, urls)]),
  );

  const backEnd = dynamoTable(dynamodb, tableName);

  return {
    table: chunkedTable(backEnd),
    backEnd,

    queue(connector) {
      const queue = queues.get(connector);
      if (queue) return queue;
      throw new RejoinError(
        `The stack has no queue for connector "${connector}". Deploy it again.`,
      );
    },

    async close() {
      dynamodb.destroy();
      sqs.destroy();
    },
  };
}
