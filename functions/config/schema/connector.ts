import * as z from "zod";
import { isMalformedS3Path, isMalformedSecretReference } from "../addresses.ts";
import { isInterval } from "../interval.ts";
import { brake } from "./control.ts";
import { name } from "./values.ts";

/** The keys that every kind of connector has. */
export const connectorRules = {
  brake: brake.optional(),
  reverseJoin: z
    .enum(["auxiliary", "transient"])
    .default("auxiliary")
    .describe("How an identity waits while its existing account is looked for"),
};

export const path = name.refine(
  (typed) => !isMalformedS3Path(typed),
  "an object in S3 is written s3://bucket/key, with the bucket in lower case",
);

export const secret = name.refine(
  (typed) => !isMalformedSecretReference(typed),
  "a secret is named as secretsmanager://NAME, secretsmanager://NAME#jsonKey or ssm://NAME",
);

export const timeout = z
  .number()
  .positive()
  .max(3600)
  .default(30)
  .describe("Seconds that the server may stay silent");

export const pollEvery = z
  .string()
  .refine(isInterval, "use a time of up to a day, such as 10s, 15m or 2h")
  .optional()
  .describe("How often `serve` or a stack looks for changes, such as 10s, 15m or 2h");

/** The keys that every connector to a text file has. */
export const fileRules = {
  path: path.describe("The file, from the folder of the topology file, or s3://bucket/key"),
  encoding: name
    .refine(isEncoding, "the encoding is unknown; use one such as utf-8, windows-1252 or utf-16le")
    .default("utf-8")
    .describe("Such as windows-1252 or utf-16le; a target must be UTF-8"),
  settle: z
    .string()
    .refine((typed) => typed === "0s" || isInterval(typed), "use a time such as 0s, 10s or 5m")
    .optional()
    .describe("How long a source that has lost objects must have been left alone; 2s if unset"),
  pollEvery,
};

function isEncoding(label: string): boolean {
  try {
    new TextDecoder(label);
    return true;
  } catch {
    return false;
  }
}
