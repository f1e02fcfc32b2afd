import { Logger } from "@aws-lambda-powertools/logger";
import type { MiddlewareObj } from "@middy/core";
import { messageOf, ObjectError } from "../../model/errors.ts";
import type { Start } from "../../workflow/begin/begin.ts";
import type { Job, Run } from "../../workflow/payload.ts";
import type { HandlerName } from "./deployment.ts";

export type TaskEvent =
  | Start
  | { readonly run: Run; readonly job?: Job }
  | { readonly task: string }
  | { readonly connector?: string };

/** Picks what may be logged of a result: names, counts and causes, never a person's values. */
export type Summarize<Result> = (result: Result) => Record<string, unknown>;

/**
 * One line for each invocation, under the id of its run. Powertools' own middleware is not used,
 * since an environment variable can make it log whole events.
 */
export function logging<Event extends TaskEvent, Result>(
  task: HandlerName,
  summarize?: Summarize<Result>,
): MiddlewareObj<Event, Result> {
  const logger = new Logger({ serviceName: "rejoin", persistentKeys: { task } });
  return {
    before({ event, context }) {
      logger.resetKeys();
      logger.addContext(context);
      logger.appendKeys(keysOf(event));
    },
    after({ response }) {
      logger.info("Task done", { ...(response && summarize?.(response)) });
    },
    onError(request) {
      // Lambda logs whatever is thrown, and this kind of message may hold a person's values.
      if (request.error instanceof ObjectError) {
        request.error = new ObjectError("One object stopped the task. Its values are not logged.");
      }
      logger.error("Task failed", { error: request.error?.name, cause: messageOf(request.error) });
    },
  };
}

function keysOf(event: TaskEvent) {
  if ("execution" in event) return { run: event.execution };
  if ("run" in event) {
    return { run: event.run.id, step: event.job?.step, subject: event.job?.subject };
  }
  return { subject: "task" in event ? event.task : event.connector };
}
