import {
  DescribeExecutionCommand,
  ExecutionDoesNotExist,
  GetExecutionHistoryCommand,
  SFNClient,
  StartExecutionCommand,
} from "@aws-sdk/client-sfn";
import * as z from "zod";
import { CLIENT_SETTINGS } from "../../connectors/aws/client-settings.ts";
import type { Job } from "../../workflow/payload.ts";
import { messageIn } from "../../workflow/run/failure.ts";

export type ExecutionState =
  /** `unseen`: Step Functions may take a moment to show an execution that it has started. */
  | { readonly is: "running" | "unseen" }
  | { readonly is: "continued"; readonly next: string }
  | { readonly is: "ended"; readonly how: string };

const RECENT_EVENTS = 20;

const continuation = z.object({ ExecutionArn: z.string() });

/** The executions of one state machine. */
export class Executions {
  readonly #client = new SFNClient({ ...CLIENT_SETTINGS, maxAttempts: 8 });
  readonly #stateMachineArn: string;

  constructor(stateMachineArn: string) {
    this.#stateMachineArn = stateMachineArn;
  }

  /** Gives its ARN. With a name, a start that the SDK tries twice still makes one execution. */
  async start(name: string, input: object): Promise<string> {
    const request = { stateMachineArn: this.#stateMachineArn, name, input: JSON.stringify(input) };
    const { executionArn = "" } = await this.#client.send(new StartExecutionCommand(request));
    return executionArn;
  }

  async stateOf(executionArn: string): Promise<ExecutionState> {
    try {
      const { status, output, error, cause } = await this.#client.send(
        new DescribeExecutionCommand({ executionArn }),
      );
      if (status === "RUNNING") return { is: "running" };
      const next = jsonAs(continuation, output)?.ExecutionArn;
      if (next) return { is: "continued", next };
      const reason = messageIn({ Error: error ?? "", Cause: cause ?? "" });
      return { is: "ended", how: [status, reason].filter(Boolean).join(": ") };
    } catch (error) {
      if (error instanceof ExecutionDoesNotExist) return { is: "unseen" };
      throw error;
    }
  }

  /** The job that was handed to a function last, if that was lately. */
  async latestJob(executionArn: string): Promise<Job | undefined> {
    const { events = [] } = await this.#client.send(
      new GetExecutionHistoryCommand({
        executionArn,
        reverseOrder: true,
        maxResults: RECENT_EVENTS,
      }),
    );
    return events
      .map(
        ({ stateEnteredEventDetails }) => JSON.parse(stateEnteredEventDetails?.input ?? "{}").job,
      )
      .find(Boolean);
  }

  close(): void {
    this.#client.destroy();
  }
}

function jsonAs<Shape>(schema: z.ZodType<Shape>, text = ""): Shape | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
