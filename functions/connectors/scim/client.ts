import type { ScimSettings } from "../../config/kinds/scim.ts";
import { CredentialsRejected, RejoinError } from "../../model/errors.ts";
import {
  type Answer,
  AnswerTooLarge,
  type Http,
  isSuccess,
  type Method,
  NoAnswer,
} from "./http.ts";
import { type Json, textOf } from "./json.ts";
import { Pace, retryAfterMs } from "./pace.ts";
import { profileOf } from "./profile.ts";
import { type Token, Tokens } from "./tokens.ts";

const SCIM_JSON = "application/scim+json";
/** All that one request waits for a server that is busy. */
const MOST_WAIT_MS = 60_000;
const FIRST_BACK_OFF_MS = 100;
/** For a request that does no harm if it arrives twice. */
const MOST_TRIES = 3;
const LONGEST_DETAIL = 300;

interface Call {
  readonly method: Method;
  /** Below the base URL, and encoded. */
  readonly path: string;
  readonly body?: Json;
  /** The version of the resource that the request was made for. */
  readonly version?: string;
}

/** Signed and paced requests. No answer that it gives is a throttle, a redirect or a 401. */
export class Client {
  readonly origin: string;
  readonly #base: string;
  readonly #settings: ScimSettings;
  readonly #http: Http;
  readonly #tokens: Tokens;
  readonly #pace: Pace;
  readonly #tokensSent = new Set<string>();

  constructor(settings: ScimSettings, http: Http) {
    const { origin, pathname } = new URL(settings.url);
    this.origin = origin;
    this.#base = pathname.replace(/\/+$/, "");
    this.#settings = settings;
    this.#http = http;
    this.#tokens = new Tokens(settings, http);
    this.#pace = new Pace(settings);
  }

  async send(call: Call): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      const isLast = call.method === "POST" || tries === MOST_TRIES;
      try {
        const answer = await this.#patiently(call);
        if (isLast || !isPassingFault(answer)) return answer;
      } catch (error) {
        if (isLast || !(error instanceof NoAnswer) || error instanceof AnswerTooLarge) throw error;
      }
      this.#pace.pause(FIRST_BACK_OFF_MS * tries);
    }
  }

  /** For an inbox item. It may hold a person's values, so it is never logged. */
  describe(answer: Answer): string {
    let detail = textOf(answer.body, "detail") ?? "";
    for (const token of this.#tokensSent) detail = detail.replaceAll(token, "[token]");
    const status = `The server answered ${statusOf(answer)}`;
    return detail ? `${status}: ${detail.slice(0, LONGEST_DETAIL)}` : `${status}.`;
  }

  /** For an answer that stops the whole connector. */
  failure(answer: Answer, request: string): RejoinError {
    const fault = `${this.origin} answered ${request} with ${statusOf(answer)}`;
    if (isSuccess(answer)) return new RejoinError(`${fault}, but not in SCIM. Check \`url\`.`);
    if (answer.status === 403) {
      return new CredentialsRejected(`${fault}. Give the token's owner the right to do that.`);
    }
    const advice = answer.status >= 500 ? "Its log may say why." : "Check `url` and `paging`.";
    return new RejoinError(`${fault}. ${advice}`);
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async #patiently(call: Call): Promise<Answer> {
    for (let waited = 0, backOff = FIRST_BACK_OFF_MS; ; backOff *= 2) {
      const answer = await this.#signed(call);
      if (answer.status >= 300 && answer.status < 400) {
        throw new RejoinError(
          `${this.origin} redirects (${answer.status}), and the token is sent nowhere else. Put the final address in \`url\`.`,
        );
      }
      if (!isThrottled(answer, call)) return answer;
      const wait = Math.max(retryAfterMs(answer.retryAfter), backOff);
      waited += wait;
      if (waited > MOST_WAIT_MS) {
        throw new RejoinError(
          `${this.origin} is busy (${answer.status}) for over a minute. If that recurs, lower \`rateLimit\`.`,
        );
      }
      this.#pace.pause(wait);
    }
  }

  async #signed(call: Call): Promise<Answer> {
    await this.#pace.turn(call.method);
    const token = await this.#tokens.current();
    const answer = await this.#once(call, token);
    if (answer.status !== 401) return answer;
    const next = await this.#tokens.after(token);
    const second = next.value === token.value ? answer : await this.#once(call, next);
    if (second.status !== 401) return second;
    const advice = this.#settings.token
      ? `${profileOf(this.#settings).renewal}, and store it where \`token\` points.`
      : "It was newly issued, so check `scopes` and the client's rights.";
    throw new CredentialsRejected(`${this.origin} rejected the token (401). ${advice}`);
  }

  #once({ method, path, body, version }: Call, { value }: Token): Promise<Answer> {
    this.#tokensSent.add(value);
    const headers: Record<string, string> = {
      authorization: `Bearer ${value}`,
      accept: `${SCIM_JSON}, application/json`,
      "user-agent": "Rejoin",
    };
    if (body) headers["content-type"] = SCIM_JSON;
    if (version) headers["if-match"] = version;
    const { origin } = this;
    const text = body && JSON.stringify(body);
    return this.#http.send({ origin, path: this.#base + path, method, headers, body: text });
  }
}

/** A proxy may answer 503 to a create that it has passed on, so that is never simply sent again. */
function isThrottled({ status, retryAfter }: Answer, { method }: Call): boolean {
  return status === 429 || (status === 503 && retryAfter !== undefined && method !== "POST");
}

function isPassingFault({ status }: Answer): boolean {
  return status === 502 || status === 503 || status === 504;
}

function statusOf({ status, body }: Answer): string {
  const type = textOf(body, "scimType") ?? "";
  return /^[a-z]{1,20}$/i.test(type) ? `${status} (${type})` : `${status}`;
}
