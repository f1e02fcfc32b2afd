import { createHmac } from "node:crypto";
import type { ConnectorPlan } from "../config/topology.ts";
import { RejoinError } from "../model/errors.ts";
import { type Attributes, toBytes, type Value } from "../model/values.ts";
import { passwordOf } from "./password.ts";

const PREFIX = "hmac-sha256:";
export const DIGESTS = new RegExp(`${PREFIX}[\\w-]*`, "g");
const SHORTEST_KEY = 16;

export function isDigest(value: Value): boolean {
  return value.startsWith(PREFIX);
}

/** Options, as in `userpassword;x-old`, make an attribute no less secret. */
export function isSecret(secrets: readonly string[], attribute: string): boolean {
  return secrets.some((name) => attribute === name || attribute.startsWith(`${name};`));
}

export function secretValues(secrets: readonly string[], attributes: Attributes): Value[] {
  return Object.entries(attributes).flatMap(([name, values]) =>
    isSecret(secrets, name) ? values : [],
  );
}

export function mapSecrets(
  secrets: readonly string[],
  attributes: Attributes,
  replace: (value: Value) => Value,
): Attributes {
  const mapped = { ...attributes };
  for (const [name, values] of Object.entries(attributes)) {
    if (isSecret(secrets, name)) mapped[name] = values.map(replace);
  }
  return mapped;
}

/** Gives the same digest for the same bytes, whether a connector reads them as text or not. */
export async function digestFor(plan: ConnectorPlan): Promise<(value: Value) => Value> {
  const key = await keyOf(plan);
  return (value) => PREFIX + createHmac("sha256", key).update(toBytes(value)).digest("base64url");
}

async function keyOf({ name, secretKey = "" }: ConnectorPlan): Promise<string> {
  const key = await passwordOf(secretKey).catch((cause: unknown) => {
    if (!(cause instanceof RejoinError)) throw cause;
    throw new RejoinError(`\`secretKey\` cannot be read. ${cause.message}`, { cause });
  });
  if (key.length >= SHORTEST_KEY) return key;
  throw new RejoinError(
    `${name} has secrets, so \`secretKey\` must hold or name a key of at least ${SHORTEST_KEY} characters.`,
  );
}
