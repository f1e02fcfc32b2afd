import * as openid from "openid-client";
import * as z from "zod";
import type { SignInSettings } from "../../functions/config/schema/console.ts";
import { passwordOf } from "../../functions/connectors/password.ts";
import { type Admission, admit } from "./claims.ts";

const TIMEOUT_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export const attemptSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
});

type Attempt = z.infer<typeof attemptSchema>;

export function newAttempt(): Attempt {
  return {
    state: openid.randomState(),
    nonce: openid.randomNonce(),
    verifier: openid.randomPKCECodeVerifier(),
  };
}

/** The code flow with one OpenID provider. */
export class Provider {
  readonly #settings: SignInSettings;
  readonly #callback: string;
  #metadata?: openid.ServerMetadata;

  constructor(settings: SignInSettings, callback: string) {
    this.#settings = settings;
    this.#callback = callback;
  }

  /** Where to send the browser. With `afresh`, a session at the provider does not count. */
  async addressFor({ state, nonce, verifier }: Attempt, afresh: boolean): Promise<URL> {
    return openid.buildAuthorizationUrl(await this.#client(), {
      redirect_uri: this.#callback,
      scope: [...new Set(["openid", ...this.#settings.scopes])].join(" "),
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      ...(afresh && { prompt: "login" }),
    });
  }

  /** Redeems the code in the query that the browser came back with. No token is kept. */
  async redeem(query: string, { state, nonce, verifier }: Attempt): Promise<Admission> {
    const client = await this.#client(await passwordOf(this.#settings.clientSecret));
    const tokens = await openid.authorizationCodeGrant(client, new URL(query, this.#callback), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const idToken = z.looseObject({ sub: z.string() }).parse(tokens.claims());
    const admission = admit([idToken], this.#settings);
    if ("user" in admission || !client.serverMetadata().userinfo_endpoint) return admission;
    // Many providers keep the ID token small, and give the other claims only on request.
    const userInfo = await openid.fetchUserInfo(client, tokens.access_token, idToken.sub);
    return admit([idToken, userInfo], this.#settings);
  }

  async #client(secret?: string): Promise<openid.Configuration> {
    this.#metadata ??= await this.#discover();
    const client = new openid.Configuration(
      this.#metadata,
      this.#settings.clientId,
      undefined,
      secret === undefined ? undefined : authentication(this.#metadata, secret),
    );
    client.timeout = TIMEOUT_SECONDS;
    for (const allow of this.#allowances()) allow(client);
    return client;
  }

  async #discover(): Promise<openid.ServerMetadata> {
    const { issuer, clientId } = this.#settings;
    const options = { timeout: TIMEOUT_SECONDS, execute: this.#allowances() };
    const found = await openid.discovery(new URL(issuer), clientId, undefined, undefined, options);
    return found.serverMetadata();
  }

  /** The topology file takes http:// only for loopback. */
  #allowances() {
    return new URL(this.#settings.issuer).protocol === "http:"
      ? [openid.allowInsecureRequests]
      : [];
  }
}

/** Providers disagree on how a secret is escaped in a Basic header, so the body is preferred. */
function authentication(metadata: openid.ServerMetadata, secret: string): openid.ClientAuth {
  return metadata.token_endpoint_auth_methods_supported?.includes("client_secret_post")
    ? openid.ClientSecretPost(secret)
    : openid.ClientSecretBasic(secret);
}
