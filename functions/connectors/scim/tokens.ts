import type { ScimSettings } from "../../config/kinds/scim.ts";
import { CredentialsRejected, RejoinError } from "../../model/errors.ts";
import { passwordOf } from "../password.ts";
import { type Answer, type Http, isSuccess } from "./http.ts";
import { textOf } from "./json.ts";

export interface Token {
  readonly value: string;
  /** When to get another, in milliseconds. */
  readonly staleAt: number;
}

/** A token is replaced when this much of its life is over, so that none expires on the way. */
const USED_SHARE = 0.9;
const FITS_A_HEADER = /^[!-~]+$/;
/** The codes of RFC 6749. The rest of an error may quote the request. */
const OAUTH_ERROR = /^(invalid|unauthorized|unsupported)_(request|client|grant|scope|grant_type)$/;

/** The bearer token in use. Requests that need a new one at the same time share it. */
export class Tokens {
  readonly #settings: ScimSettings;
  readonly #http: Http;
  #token?: Token;
  #coming?: Promise<Token>;

  constructor(settings: ScimSettings, http: Http) {
    this.#settings = settings;
    this.#http = http;
  }

  current(): Token | Promise<Token> {
    const token = this.#token;
    return this.#coming ?? (token && Date.now() < token.staleAt ? token : this.#replace(false));
  }

  /** The one to try after this one was rejected. It is the same if there is no other. */
  after(rejected: Token): Token | Promise<Token> {
    return this.#coming || this.#token !== rejected ? this.current() : this.#replace(true);
  }

  #replace(afresh: boolean): Promise<Token> {
    this.#coming = this.#obtain(afresh)
      .then((token) => {
        this.#token = token;
        return token;
      })
      .finally(() => {
        this.#coming = undefined;
      });
    return this.#coming;
  }

  async #obtain(afresh: boolean): Promise<Token> {
    const { token } = this.#settings;
    if (token === undefined) return exchange(this.#settings, this.#http);
    const value = (await passwordOf(token, { afresh })).trim();
    if (FITS_A_HEADER.test(value)) return { value, staleAt: Number.POSITIVE_INFINITY };
    throw new CredentialsRejected(
      '`token` has spaces or other characters that no token has. Store it alone, without "Bearer".',
    );
  }
}

async function exchange(settings: ScimSettings, http: Http): Promise<Token> {
  const { clientSecret = "", tokenUrl = "" } = settings;
  const askedAt = Date.now();
  const secret = await passwordOf(clientSecret);
  let answer = await askForToken(settings, secret, http);
  if (isRejection(answer)) {
    // It may have been rotated.
    const latest = await passwordOf(clientSecret, { afresh: true });
    if (latest !== secret) answer = await askForToken(settings, latest, http);
  }
  const value = textOf(answer.body, "access_token");
  if (!isSuccess(answer) || !value) throw refusalOf(answer, new URL(tokenUrl).origin);
  const seconds = Number(textOf(answer.body, "expires_in")) || Number.POSITIVE_INFINITY;
  return { value, staleAt: askedAt + seconds * 1000 * USED_SHARE };
}

function askForToken(settings: ScimSettings, secret: string, http: Http): Promise<Answer> {
  const { tokenUrl = "", clientId = "", clientAuth, scopes = [] } = settings;
  const { origin, pathname, search } = new URL(tokenUrl);
  const form = new URLSearchParams({ grant_type: "client_credentials" });
  const headers: Record<string, string> = {
    accept: "application/json",
    "content-type": "application/x-www-form-urlencoded",
  };
  if (scopes.length > 0) form.set("scope", scopes.join(" "));
  if (clientAuth === "post") {
    form.set("client_id", clientId);
    form.set("client_secret", secret);
  } else {
    headers.authorization = `Basic ${btoa([clientId, secret].map(encodeURIComponent).join(":"))}`;
  }
  return http.send({ origin, path: pathname + search, method: "POST", headers, body: `${form}` });
}

function isRejection({ status }: Answer): boolean {
  return status === 400 || status === 401 || status === 403;
}

function refusalOf(answer: Answer, origin: string): RejoinError {
  const [code] = OAUTH_ERROR.exec(textOf(answer.body, "error") ?? "") ?? [];
  const fault = `${origin} gave no token (status ${answer.status}${code ? `, ${code}` : ""}).`;
  if (!isRejection(answer)) return new RejoinError(`${fault} Check \`tokenUrl\`.`);
  return new CredentialsRejected(
    `${fault} Check \`clientId\`, \`clientSecret\`, \`clientAuth\` and \`scopes\`; the secret may have expired.`,
  );
}
