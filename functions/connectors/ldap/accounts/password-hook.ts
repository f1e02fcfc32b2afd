import { ObjectError, RejoinError } from "../../../model/errors.ts";
import { postTo, WebhookDown } from "../../webhook.ts";
import type { Connection } from "../connection.ts";
import { factsAt, firstOf } from "../search.ts";

/** Where one batch of first passwords goes. */
export class PasswordHook {
  readonly #setting: string;
  #outage?: ObjectError;

  constructor(setting: string) {
    this.#setting = setting;
  }

  /** Once the hook is down, the rest of the batch makes no accounts just to delete them. */
  requireUp(): void {
    if (this.#outage) throw this.#outage;
  }

  /** Throws `ObjectError` unless the hook has taken it. */
  async deliver(dn: string, password: string, attributes: object): Promise<void> {
    const delivery = { dn, password, issuedAt: new Date().toISOString(), attributes };
    try {
      await postTo(this.#setting, JSON.stringify(delivery), "passwordHook");
    } catch (error) {
      if (!(error instanceof RejoinError)) throw error;
      const failure = new ObjectError(
        `The first password was not taken by \`passwordHook\`, so no account was made. ${error.message}`,
      );
      if (error instanceof WebhookDown) this.#outage = failure;
      throw failure;
    }
  }
}

/** The first value, or null, for each path: an attribute, or one such as `manager.mail`. */
export async function valuesToSend(connection: Connection, dn: string, paths: readonly string[]) {
  async function follow(path: string): Promise<[string, string | null]> {
    let value: string | undefined = dn;
    for (const attribute of path.split(".")) {
      value = value && firstOf(await factsAt(connection, value, [attribute]), attribute);
    }
    return [path, value ?? null];
  }
  return Object.fromEntries(await Promise.all(paths.map(follow)));
}
