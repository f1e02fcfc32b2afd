import { isWebhookUrl } from "../config/addresses.ts";
import { RejoinError } from "../model/errors.ts";
import { passwordOf } from "./password.ts";

const PATIENCE_MS = 10_000;

/** Posts JSON to the URL that the setting holds or names. No message repeats any part of it. */
export async function postTo(setting: string, body: string): Promise<void> {
  const url = await urlIn(setting);
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
    // A redirect could lead to clear text, or turn the post into a get that seems to succeed.
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((error: unknown) => {
    throw new RejoinError(`The webhook cannot be reached (${codeOf(error)}).`);
  });
  await response.body?.cancel();
  if (!response.ok) throw new RejoinError(`The webhook answered with status ${response.status}.`);
}

async function urlIn(setting: string): Promise<string> {
  const url = await passwordOf(setting, { afresh: true }).catch((cause: unknown) => {
    if (!(cause instanceof RejoinError)) throw cause;
    throw new RejoinError(`\`announce.webhook\` cannot be read. ${cause.message}`, { cause });
  });
  if (isWebhookUrl(url)) return url;
  throw new RejoinError(
    "The secret that `announce.webhook` names must hold an https:// URL with no login in it.",
  );
}

/** The error's own text may quote the URL. */
function codeOf(error: unknown): string {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  if (!(cause instanceof Error)) return "no answer";
  return "code" in cause && typeof cause.code === "string" ? cause.code : cause.name;
}
