import { type Context, Hono } from "hono";
import { AuthorizationResponseError, ResponseBodyError } from "openid-client";
import * as z from "zod";
import { secondsOf } from "../../functions/config/interval.ts";
import type { SignInSettings } from "../../functions/config/schema/console.ts";
import { messageOf } from "../../functions/model/errors.ts";
import type { Access } from "./access.ts";
import { type Notice, notice } from "./notice.ts";
import { CALLBACK_PATH, SIGN_IN_PATH } from "./paths.ts";
import { attemptSchema, newAttempt, Provider } from "./provider.ts";
import { SignedCookies } from "./signed-cookies.ts";
import { ROLES } from "./user.ts";

const SESSION = "session";
const SIGNED_OUT = "signed-out";
const SIGNED_OUT_SECONDS = secondsOf("30d");
const ATTEMPT_SECONDS = secondsOf("10m");

const AGAIN = { href: SIGN_IN_PATH, label: "Sign in again" };
const LEFT: Notice = { title: "You are signed out", text: "You can close this tab.", link: AGAIN };
const STALE: Notice = {
  title: "This sign-in has lapsed",
  text: "It is too old, was used already, or began in another browser. The console needs cookies.",
  link: AGAIN,
};
const FAILED: Notice = {
  title: "Sign-in failed",
  text: "The provider refused it, or could not be reached. The console's log has the cause.",
  link: AGAIN,
};

const userSchema = z.object({ name: z.string(), roles: z.array(z.enum(ROLES)) });

export interface SignInOptions {
  readonly origin: string;
  readonly settings: SignInSettings;
  /** Random, and the same for all that serve this origin. It signs the cookies. */
  readonly key: string;
  readonly log: (message: string) => void;
}

/** Lets in whom an OpenID provider vouches for. The whole session is in a signed cookie. */
export class SignIn implements Access {
  readonly origins: readonly string[];
  readonly home = "/";
  readonly entrance = new Hono()
    .get(SIGN_IN_PATH, (context) => this.#begin(context, { afresh: true }))
    .get(CALLBACK_PATH, (context) => this.#finish(context));
  readonly #options: SignInOptions;
  readonly #provider: Provider;
  readonly #cookies: SignedCookies;

  constructor(options: SignInOptions) {
    const { origin, settings, key } = options;
    this.origins = [origin];
    this.#options = options;
    this.#provider = new Provider(settings, origin + CALLBACK_PATH);
    // A session ends when the settings that it was granted under change.
    this.#cookies = new SignedCookies(origin, JSON.stringify([key, origin, settings]));
  }

  userOf(context: Context) {
    return this.#cookies.get(context, SESSION, userSchema);
  }

  async greet(context: Context): Promise<Response> {
    // The provider still has its own session, and would sign them straight back in. The mark
    // has to outlast the key, which is new at each start.
    const hasLeft = this.#cookies.has(context, SIGNED_OUT);
    return hasLeft ? notice(context, 401, LEFT) : this.#begin(context, { afresh: false });
  }

  async signOut(context: Context): Promise<void> {
    this.#cookies.delete(context, SESSION);
    await this.#cookies.set(context, SIGNED_OUT, true, SIGNED_OUT_SECONDS);
  }

  async #begin(context: Context, { afresh }: { afresh: boolean }): Promise<Response> {
    const attempt = newAttempt();
    try {
      const address = await this.#provider.addressFor(attempt, afresh);
      await this.#cookies.set(context, cookieOf(attempt.state), attempt, ATTEMPT_SECONDS);
      return context.redirect(address, 303);
    } catch (error) {
      return this.#fail(context, error);
    }
  }

  async #finish(context: Context): Promise<Response> {
    const cookie = cookieOf(context.req.query("state") ?? "");
    const attempt = await this.#cookies.get(context, cookie, attemptSchema);
    if (!attempt) return notice(context, 400, STALE);
    this.#cookies.delete(context, cookie);
    try {
      const admission = await this.#provider.redeem(new URL(context.req.url).search, attempt);
      if ("refusal" in admission) {
        this.#cookies.delete(context, SESSION);
        return notice(context, 403, { ...admission.refusal, link: AGAIN });
      }
      const seconds = secondsOf(this.#options.settings.lasts);
      await this.#cookies.set(context, SESSION, admission.user, seconds);
      this.#cookies.delete(context, SIGNED_OUT);
      return context.redirect(this.home, 303);
    } catch (error) {
      return this.#fail(context, error);
    }
  }

  /** The cause goes only to the log: anyone can ask for this page. */
  #fail(context: Context, error: unknown) {
    const isRefused =
      error instanceof AuthorizationResponseError || error instanceof ResponseBodyError;
    const cause = isRefused ? `it answered ${JSON.stringify(error.error)}` : causesOf(error);
    this.#options.log(`A sign-in through ${this.#options.settings.issuer} failed: ${cause}`);
    return notice(context, isRefused ? 400 : 502, FAILED);
  }
}

/** One for each attempt, so that several tabs can sign in at once. */
function cookieOf(state: string): string {
  return `attempt-${state}`;
}

function causesOf(error: unknown): string {
  const inner = error instanceof Error && error.cause instanceof Error && causesOf(error.cause);
  return inner ? `${messageOf(error)} (${inner})` : messageOf(error);
}
