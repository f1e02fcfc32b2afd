import { randomUUID } from "node:crypto";
import {
  BatchGetItemCommand,
  BatchWriteItemCommand,
  ConditionalCheckFailedException,
  type DynamoDBClient,
  PutItemCommand,
  paginateScan,
  type WriteRequest,
} from "@aws-sdk/client-dynamodb";
import pMap from "p-map";
import {
  checkLimits,
  type Item,
  idOf,
  type Key,
  lastOfEachKey,
  stageByStage,
  type Table,
  type Write,
} from "../table.ts";
import { itemAttributes, itemOf, keyAttributes } from "./attributes.ts";
import { batches } from "./batches.ts";
import { runQuery } from "./query.ts";
import { untilDone } from "./retry.ts";

const KEYS_PER_GET = 100;
const WRITES_PER_BATCH = 25;
const IN_FLIGHT = { concurrency: 16 };

export function dynamoTable(client: DynamoDBClient, tableName: string): Table {
  function getBatch(keys: readonly Key[], found: Map<string, string>): Promise<void> {
    return untilDone(`Reading items of ${tableName}`, keys.map(keyAttributes), async (Keys) => {
      const { Responses, UnprocessedKeys } = await client.send(
        new BatchGetItemCommand({ RequestItems: { [tableName]: { Keys, ConsistentRead: true } } }),
      );
      for (const item of Responses?.[tableName]?.map(itemOf) ?? []) {
        found.set(idOf(item), item.value);
      }
      return UnprocessedKeys?.[tableName]?.Keys ?? [];
    });
  }

  function writeBatch(writes: readonly Write[]): Promise<void> {
    return untilDone(`Writing items of ${tableName}`, writes.map(requestFor), async (requests) => {
      const { UnprocessedItems } = await client.send(
        new BatchWriteItemCommand({ RequestItems: { [tableName]: requests } }),
      );
      return UnprocessedItems?.[tableName] ?? [];
    });
  }

  return {
    async get(keys) {
      const found = new Map<string, string>();
      // DynamoDB refuses a batch that names a key twice.
      const unique = lastOfEachKey(keys);
      await pMap(batches(unique, KEYS_PER_GET), (batch) => getBatch(batch, found), IN_FLIGHT);
      return keys.map((key) => found.get(idOf(key)));
    },

    query: (queries) => pMap(queries, (query) => runQuery(client, tableName, query), IN_FLIGHT),

    async *everything() {
      const pages = paginateScan({ client }, { TableName: tableName, ConsistentRead: true });
      for await (const { Items = [] } of pages) yield Items.map(itemOf);
    },

    write: stageByStage(async (writes) => {
      writes.forEach(checkLimits);
      // A failure waits for the batches in flight: one left behind could land after a later write.
      const failures: unknown[] = [];
      const attempt = async (batch: readonly Write[]) => {
        if (failures.length === 0) await writeBatch(batch).catch((error) => failures.push(error));
      };
      await pMap(batches(lastOfEachKey(writes), WRITES_PER_BATCH), attempt, IN_FLIGHT);
      if (failures.length > 0) throw failures[0];
    }),

    async putIf(item, expected) {
      checkLimits(item);
      try {
        await client.send(conditionalPut(tableName, item, expected));
        return true;
      } catch (error) {
        if (error instanceof ConditionalCheckFailedException) return false;
        throw error;
      }
    },

    // DynamoDB acknowledges a write only once it is durable.
    flush: async () => {},
  };
}

/**
 * When an answer is lost, the SDK repeats a put that has already happened. The token `t` lets
 * the repeat recognise its own item, which the value cannot do: a rival may write the same one.
 */
function conditionalPut(tableName: string, item: Item, expected: string | undefined) {
  const token = { S: randomUUID() };
  const asExpected = expected === undefined ? "attribute_not_exists(pk)" : "v = :expected";
  return new PutItemCommand({
    TableName: tableName,
    Item: { ...itemAttributes(item, item.value), t: token },
    ConditionExpression: `${asExpected} OR t = :token`,
    ExpressionAttributeValues: {
      ":token": token,
      ...(expected !== undefined && { ":expected": { S: expected } }),
    },
  });
}

function requestFor(write: Write): WriteRequest {
  return write.value === undefined
    ? { DeleteRequest: { Key: keyAttributes(write) } }
    : { PutRequest: { Item: itemAttributes(write, write.value) } };
}
