import { isWebhookUrl } from "../config/addresses.ts";
import { RejoinError } from "../model/errors.ts";
import { passwordOf } from "./password.ts";

const PATIENCE_MS = 10_000;
const UNAVAILABLE = [429, 502, 503, 504];

/** It would take no other post now either. */
export class WebhookDown extends RejoinError {}

/** Posts JSON to the URL that the setting holds or names. No message repeats any part of it. */
export async function postTo(
  setting: string,
  body: string,
  key = "announce.webhook",
): Promise<void> {
  const url = await urlIn(setting, key);
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
    // A redirect could lead to clear text, or turn the post into a get that seems to succeed.
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((error: unknown) => {
    throw new WebhookDown(`The webhook cannot be reached (${codeOf(error)}).`);
  });
  await response.body?.cancel();
  if (response.ok) return;
  const Failure = UNAVAILABLE.includes(response.status) ? WebhookDown : RejoinError;
  throw new Failure(`The webhook answered with status ${response.status}.`);
}

async function urlIn(setting: string, key: string): Promise<string> {
  const url = await passwordOf(setting, { afresh: true }).catch((cause: unknown) => {
    if (!(cause instanceof RejoinError)) throw cause;
    throw new WebhookDown(`\`${key}\` cannot be read. ${cause.message}`, { cause });
  });
  if (isWebhookUrl(url)) return url;
  throw new WebhookDown(
    `The secret that \`${key}\` names must hold an https:// URL with no login in it.`,
  );
}

/** The error's own text may quote the URL. */
function codeOf(error: unknown): string {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  if (!(cause instanceof Error)) return "no answer";
  return "code" in cause && typeof cause.code === "string" ? cause.code : cause.name;
}
