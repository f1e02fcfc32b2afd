import { hash } from "node:crypto";
import { crc32 } from "node:zlib";

/** Work is split by the first digit of a bucket, so one lane never has two workers. */
export const LANES = [..."0123456789abcdef"];
export const BUCKETS = LANES.flatMap((first) => LANES.map((second) => first + second));

export function spaceId(connector: string, objectType: string): string {
  return `${connector}/${objectType}`;
}

/** The connector of a space, or a connector itself. */
export function connectorOf(subject: string): string {
  return subject.split("/")[0] ?? subject;
}

export function digestOf(text: string, length = 24): string {
  return hash("sha256", text).slice(0, length);
}

export function bucketOf(anchor: string): string {
  return (crc32(anchor) % BUCKETS.length).toString(16).padStart(2, "0");
}

/**
 * The id of the identity that an object projects, so that a replay makes the same one. It starts
 * with the object's bucket, which keeps the two close together in the store.
 */
export function projectedId(space: string, anchor: string, incarnation = 0): string {
  return bucketOf(anchor) + digestOf(`${space}#${incarnation}#${anchor}`, 22);
}
