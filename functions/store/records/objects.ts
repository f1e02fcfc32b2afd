import { bucketOf, LANES } from "../../model/ids.ts";
import type { StagedObject } from "../../model/records.ts";
import type { Key, Table } from "../table.ts";
import { getById, scan, scanItems } from "./json.ts";

export function objectKey(space: string, anchor: string): Key {
  const bucket = bucketOf(anchor);
  return { partition: objectPartition(space, bucket), sort: bucket.slice(1) + anchor };
}

export function objectPartition(space: string, bucket: string): string {
  return `objects#${space}#${bucket[0]}`;
}

export function getObjects(table: Table, space: string, anchors: Iterable<string>) {
  return getById<StagedObject>(table, anchors, (anchor) => objectKey(space, anchor));
}

/** The objects of a space, or of some of its lanes or buckets. */
export async function* scanObjects(
  table: Table,
  space: string,
  buckets: readonly string[] = LANES,
) {
  for (const bucket of buckets) {
    const partition = objectPartition(space, bucket);
    yield* scan<StagedObject>(table, { partition, prefix: bucket.slice(1) });
  }
}

/** The keys alone tell, so no record is parsed. */
export async function* scanAnchors(table: Table, space: string): AsyncGenerator<string[]> {
  for (const lane of LANES) {
    for await (const items of scanItems(table, { partition: objectPartition(space, lane) })) {
      yield items.map(({ sort }) => sort.slice(1));
    }
  }
}

export async function hasObjects(table: Table, space: string): Promise<boolean> {
  const lanes = LANES.map((lane) => ({ partition: objectPartition(space, lane), limit: 1 }));
  return (await table.query(lanes)).some((items) => items.length > 0);
}
