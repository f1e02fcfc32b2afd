import { Agent, type Dispatcher } from "undici";
import type { ScimSettings } from "../../config/kinds/scim.ts";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { readAuthorities } from "../authorities.ts";
import { type Json, parseJson } from "./json.ts";

export type Method = "GET" | "POST" | "PATCH" | "DELETE";

export interface Answer {
  readonly status: number;
  readonly body?: Json;
  readonly retryAfter?: string;
}

interface HttpRequest {
  readonly origin: string;
  readonly path: string;
  readonly method: Method;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

/** The request may or may not have arrived. */
export class NoAnswer extends RejoinError {}

const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

/** Kept-alive connections. No redirect is followed, since it would take a secret along. */
export class Http {
  readonly #agent: Dispatcher;

  static async open({ caFile, timeout, concurrency }: ScimSettings): Promise<Http> {
    const ca = await readAuthorities(caFile);
    const patience = Math.ceil(timeout * 1000);
    return new Http(
      new Agent({
        connections: concurrency,
        connect: { ca, timeout: patience, rejectUnauthorized: true },
        headersTimeout: patience,
        bodyTimeout: patience,
      }),
    );
  }

  constructor(agent: Dispatcher) {
    this.#agent = agent;
  }

  async send(request: HttpRequest): Promise<Answer> {
    try {
      const { statusCode, headers, body } = await this.#agent.request(request);
      const retryAfter = headers["retry-after"]?.toString();
      return { status: statusCode, body: parseJson(await body.text()), retryAfter };
    } catch (error) {
      throw failureOf(error, request.origin);
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }
}

export function isSuccess({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

function failureOf(error: unknown, origin: string): RejoinError {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const cause = messageOf(error) || code;
  if (UNTRUSTED.test(code)) {
    return new RejoinError(
      `Cannot set up TLS with ${origin}: ${cause}. ` +
        "Its certificate must name that host, and come from a public authority or one in `caFile`.",
    );
  }
  return new NoAnswer(`No answer from ${origin}: ${cause}. Check the URL, and that it is running.`);
}
