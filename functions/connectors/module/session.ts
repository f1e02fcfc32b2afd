import type { ModuleSettings } from "../../config/kinds/module.ts";
import { messageOf, ObjectError, RejoinError } from "../../model/errors.ts";
import { passwordOf } from "../password.ts";
import { withoutQuotes } from "../secret-quotes.ts";
import { type Call, type Items, Refusal } from "./api.ts";
import type { Definition } from "./definition.ts";
import type { TypeInUse } from "./types-in-use.ts";

const PAGE_SIZE = 1000;
// By name, since a package that the module imports may bring a `rejoin` of its own.
const REFUSAL = new Refusal().name;

/** The call may still be running. */
export class TimedOut extends RejoinError {}

type Action<Result> = (call: Call<unknown>) => Result | PromiseLike<Result>;

/** Every call into a user's connector passes through here: it has a time limit, and tells no secret. */
export class Session {
  readonly concurrency: number;
  readonly #definition: Definition;
  readonly #settings: ModuleSettings;
  #secrets: readonly string[] = [];
  #connection: Promise<{ client: unknown }> | undefined;

  constructor(definition: Definition, settings: ModuleSettings) {
    this.#definition = definition;
    this.#settings = settings;
    this.concurrency = definition.concurrency ?? 1;
  }

  connect(): Promise<{ client: unknown }> {
    this.#connection ??= this.#open().catch((error: unknown) => {
      this.#connection = undefined;
      throw error;
    });
    return this.#connection;
  }

  /** A failure is a `RejoinError`. */
  async call<Result>(type: TypeInUse, operation: string, action: Action<Result>): Promise<Result> {
    const { call, stop } = await this.#begin(type);
    return this.#limited(`${type.name}.${operation}()`, stop, async () => action(call));
  }

  /** As `call`, but a `Refusal` is an `ObjectError`. */
  async write(type: TypeInUse, operation: string, action: Action<unknown>): Promise<unknown> {
    const { answer, refusal } = await this.call(type, operation, async (call) => {
      try {
        return { answer: await action(call) };
      } catch (error) {
        if (error instanceof Error && error.name === REFUSAL) return { refusal: error };
        throw error;
      }
    });
    if (refusal) throw new ObjectError(this.#told(refusal) || "The connector refused it.");
    return answer;
  }

  /** The time limit is for each item, and does not run while the caller has a page. */
  async *pages(
    type: TypeInUse,
    operation: string,
    action: Action<Items>,
  ): AsyncIterable<unknown[]> {
    const { call, stop } = await this.#begin(type);
    const label = `${type.name}.${operation}()`;
    const items = await this.#limited(label, stop, async () => iteratorOf(await action(call)));
    try {
      for (let isFull = true; isFull; ) {
        const page = await this.#limited(label, stop, (timer) => nextPage(items, timer));
        isFull = page.length === PAGE_SIZE;
        yield page;
      }
    } finally {
      // Lets a generator free its cursor. One that hangs would never get to it.
      const end = () => this.#limited(label, stop, async () => items.return?.());
      if (!stop.signal.aborted) await end().catch(() => {});
      stop.abort();
    }
  }

  async close(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    this.#connection = undefined;
    if (!connection) return;
    const close = async () => this.#definition.close?.(connection.client);
    await this.#limited("close()", new AbortController(), close);
  }

  async #open(): Promise<{ client: unknown }> {
    const stated = Object.entries(this.#settings.secrets);
    const secrets = await Promise.all(
      stated.map(async ([name, setting]) => [name, await passwordOf(setting)] as const),
    );
    this.#secrets = secrets.map(([, secret]) => secret);
    const stop = new AbortController();
    const opening = {
      settings: structuredClone(this.#settings.settings),
      secrets: Object.fromEntries(secrets),
      signal: stop.signal,
    };
    const connect = async () => ({ client: await this.#definition.connect?.(opening) });
    return this.#limited("connect()", stop, connect);
  }

  async #begin({ operations, spellings }: TypeInUse) {
    const { client } = await this.connect();
    const stop = new AbortController();
    const attributes = [...new Set([operations.anchor, ...spellings.values()])];
    return { stop, call: { client, attributes, signal: stop.signal } };
  }

  #limited<Result>(
    label: string,
    stop: AbortController,
    run: (timer: NodeJS.Timeout) => Promise<Result>,
  ): Promise<Result> {
    const { timeout } = this.#settings;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(
          new TimedOut(
            `${label} gave no answer in ${timeout} s. If it is only slow, raise \`timeout\`.`,
          ),
        );
        stop.abort();
      }, timeout * 1000);
      // With no cause, whose message and stack may quote a secret.
      run(timer)
        .then(resolve, (error) => reject(new RejoinError(`${label} failed: ${this.#told(error)}`)))
        .finally(() => clearTimeout(timer));
    });
  }

  /** `fetch` says only "fetch failed", and keeps the reason in the cause. */
  #told(error: unknown): string {
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
    return withoutQuotes(messageOf(error) + cause, this.#secrets).replace(/\s+/g, " ");
  }
}

type ItemIterator = Iterator<unknown> | AsyncIterator<unknown>;

/** A forgotten `return` must not read as a system with nobody in it. */
function iteratorOf(items: Items): ItemIterator {
  if (typeof items === "object" && items !== null) {
    if (Symbol.asyncIterator in items) return items[Symbol.asyncIterator]();
    if (Symbol.iterator in items) return items[Symbol.iterator]();
  }
  throw new Error("it must give a list of objects, or yield them");
}

async function nextPage(items: ItemIterator, timer: NodeJS.Timeout): Promise<unknown[]> {
  const page = [];
  while (page.length < PAGE_SIZE) {
    const { done, value } = await items.next();
    if (done) break;
    page.push(value);
    timer.refresh();
  }
  return page;
}
