import { Agent, type Dispatcher } from "undici";
import type { ScimSettings } from "../../config/kinds/scim.ts";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { readAuthorities } from "../authorities.ts";
import { hasMorePieces } from "../json-size.ts";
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

/** The request has arrived, and to send it again would bring the same. */
export class AnswerTooLarge extends NoAnswer {}

const ANSWER_MB = 128;
/** Room for a million members, each with its display name and address. */
const MOST_PIECES = 5_000_000;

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
        maxResponseSize: ANSWER_MB * 1e6,
      }),
    );
  }

  constructor(agent: Dispatcher) {
    this.#agent = agent;
  }

  async send(request: HttpRequest): Promise<Answer> {
    const { text, ...head } = await this.#exchange(request);
    if (hasMorePieces(text, MOST_PIECES)) throw tooLarge(request.origin, `${MOST_PIECES} values`);
    return { ...head, body: parseJson(text) };
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #exchange(request: HttpRequest) {
    try {
      const { statusCode, headers, body } = await this.#agent.request(request);
      const retryAfter = headers["retry-after"]?.toString();
      return { status: statusCode, text: await body.text(), retryAfter };
    } catch (error) {
      throw failureOf(error, request.origin);
    }
  }
}

export function isSuccess({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

function tooLarge(origin: string, limit: string): AnswerTooLarge {
  return new AnswerTooLarge(`${origin} answered with more than ${limit}. Lower \`pageSize\`.`);
}

function failureOf(error: unknown, origin: string): RejoinError {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const cause = messageOf(error) || code;
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return tooLarge(origin, `${ANSWER_MB} MB`);
  if (UNTRUSTED.test(code)) {
    return new RejoinError(
      `Cannot set up TLS with ${origin}: ${cause}. ` +
        "Its certificate must name that host, and come from a public authority or one in `caFile`.",
    );
  }
  return new NoAnswer(`No answer from ${origin}: ${cause}. Check the URL, and that it is running.`);
}
