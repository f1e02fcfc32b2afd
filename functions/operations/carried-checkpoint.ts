// The checkpoint that a caller keeps between change searches. With one character wrong it could still
// be well formed, and skip changes without a word, so it ends in a digest of the rest.
import * as z from "zod";
import { RejoinError } from "../model/errors.ts";
import { digestOf } from "../model/ids.ts";

const DIGEST_DIGITS = 12;
const byConnector = z.record(z.string(), z.string());

export function formatCarried(checkpoints: Record<string, string>): string {
  return sealed(Buffer.from(JSON.stringify(checkpoints)).toString("base64url"));
}

/** Gives each connector's own checkpoint. */
export function parseCarried(text: string): Record<string, string> {
  const whole = text.trim();
  const body = whole.slice(0, -DIGEST_DIGITS);
  const checkpoints = sealed(body) === whole ? checkpointsIn(body) : undefined;
  if (checkpoints) return checkpoints;
  throw new RejoinError("That is not a checkpoint. Give all of one that a change search returned.");
}

function sealed(body: string): string {
  return body + digestOf(body, DIGEST_DIGITS);
}

function checkpointsIn(body: string): Record<string, string> | undefined {
  try {
    return byConnector.parse(JSON.parse(Buffer.from(body, "base64url").toString()));
  } catch {
    return undefined;
  }
}
