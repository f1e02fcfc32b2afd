import { join } from "node:path";
import { Logger } from "@aws-lambda-powertools/logger";
import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import type { Hono } from "hono";
import { handle, type LambdaEvent } from "hono/aws-lambda";
import { CLIENT_SETTINGS } from "../../functions/connectors/aws/client-settings.ts";
import { passwordOf } from "../../functions/connectors/password.ts";
import {
  APP_FOLDER,
  STATE_MACHINE_VARIABLE,
  variable,
} from "../../functions/handlers/lambda/deployment.ts";
import { deployedSite } from "../../functions/handlers/lambda/runtime.ts";
import { RejoinError } from "../../functions/model/errors.ts";
import { SignIn } from "../access/sign-in.ts";
import { stackDesk } from "../api/stack-desk.ts";
import { consoleApp } from "../server.ts";

type UrlEvent = Extract<LambdaEvent, { rawPath: string }>;

const { env } = process;
const logger = new Logger({ serviceName: "rejoin", persistentKeys: { task: "Console" } });
const log = (message: string) => logger.error(message);
const lambda = new LambdaClient(CLIENT_SETTINGS);

/** Kept for as long as its origin and key are the same. */
let kept: { readonly origin: string; readonly key: string; readonly app: Hono } | undefined;

/** Answers at the function's URL. */
export async function handler(event: UrlEvent) {
  // The stack cannot tell a function its own URL. Lambda gives the URL's id, which no caller can set.
  const origin = `https://${event.requestContext.apiId}.lambda-url.${variable(env, "AWS_REGION")}.on.aws`;
  const key = await passwordOf(variable(env, "REJOIN_COOKIE_KEY"));
  if (kept?.origin !== origin || kept.key !== key) {
    kept = { origin, key, app: await appAt(origin, key) };
  }
  return handle(kept.app)(event);
}

async function appAt(origin: string, key: string): Promise<Hono> {
  const site = await deployedSite();
  const settings = site.topology.console?.signIn;
  if (!settings) throw new RejoinError("The deployed file has no sign-in, so the console is shut.");
  return consoleApp({
    desk: stackDesk(site, variable(env, STATE_MACHINE_VARIABLE), startTask),
    access: new SignIn({ origin, settings, key, log }),
    assets: join(variable(env, "LAMBDA_TASK_ROOT"), APP_FOLDER),
    log,
  });
}

async function startTask(task: string): Promise<void> {
  await lambda.send(
    new InvokeCommand({
      FunctionName: variable(env, "REJOIN_TASK_FUNCTION"),
      InvocationType: "Event",
      Payload: JSON.stringify({ task }),
    }),
  );
}
