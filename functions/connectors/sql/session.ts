import { createQueryId } from "kysely";
import { messageOf, RejoinError } from "../../model/errors.ts";
import type { Column, Dialect, Result, Row, Sql, Statement, Wire } from "./dialect.ts";

const FROM_FIRST_QUOTE = /(?<!\w)["'].*/;

/** What a server answered, or that it did not. */
export class SqlError extends RejoinError {
  override name = "SqlError";
  readonly blame: ReturnType<Dialect["blame"]>;
  /** In the driver's words. */
  readonly reason: string;

  constructor(label: string, reason: string, blame: SqlError["blame"]) {
    // The message may be logged, and an error about data quotes it.
    super(`${label}: ${blame === "change" ? reason.replace(FROM_FIRST_QUOTE, "…") : reason}.`);
    this.blame = blame;
    this.reason = reason;
  }
}

/** One connection, on which every wait has a limit and every failure is a `SqlError`. */
export class Session {
  readonly dialect: Dialect;
  /** The URL without its login. */
  readonly label: string;
  readonly #wire: Wire;
  readonly #timeoutSeconds: number;
  #hasBegun = false;
  #isClosed = false;

  constructor(dialect: Dialect, wire: Wire, label: string, timeoutSeconds: number) {
    this.dialect = dialect;
    this.label = label;
    this.#wire = wire;
    this.#timeoutSeconds = timeoutSeconds;
  }

  async connected(): Promise<void> {
    await this.#answer(this.#wire.connected);
  }

  async begin(mode: keyof Dialect["begin"]): Promise<void> {
    const { begin } = this.dialect;
    for (const text of begin[mode] ?? begin.read) await this.#answer(this.#wire.command(text));
    this.#hasBegun = true;
  }

  async end(how: "commit" | "rollback"): Promise<void> {
    await this.#answer(this.#wire.command(how));
    this.#hasBegun = false;
  }

  run(query: Sql | Statement): Promise<Result> {
    return this.#answer(this.#wire.run("sql" in query ? query : this.compile(query)));
  }

  async rows(query: Sql | Statement): Promise<readonly Row[]> {
    return (await this.run(query)).rows;
  }

  columnsOf(query: Sql): Promise<Column[]> {
    return this.#answer(this.#wire.columnsOf(this.compile(query)));
  }

  /** A stream that is not read to its end takes the connection with it. */
  async *stream(query: Sql): AsyncGenerator<readonly Row[], undefined> {
    const pages = this.#wire.stream(this.compile(query));
    let page: IteratorResult<readonly Row[]> | undefined;
    try {
      for (;;) {
        page = await this.#answer(pages.next());
        if (page.done) return;
        yield page.value;
      }
    } finally {
      if (!page?.done) this.close();
    }
  }

  compile(query: Sql): Statement {
    return this.dialect.compiler.compileQuery(query.toOperationNode(), createQueryId());
  }

  get isInTransaction(): boolean {
    return this.#hasBegun && !this.#isClosed;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  close(): void {
    if (!this.#isClosed) this.#wire.close();
    this.#isClosed = true;
  }

  async #answer<T>(waiting: Promise<T>): Promise<T> {
    const seconds = this.#timeoutSeconds;
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      const giveUp = () => reject(new Error(`no answer for ${seconds} s; see \`timeout\``));
      timer = setTimeout(giveUp, seconds * 1000);
    });
    try {
      return await Promise.race([waiting, silence]);
    } catch (error) {
      const blame = this.dialect.blame(error);
      if (blame !== "change") this.close();
      throw new SqlError(this.label, reasonOf(error), blame);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** A host with several addresses fails with one error for each, and no message of its own. */
function reasonOf(error: unknown): string {
  const errors = error instanceof AggregateError ? error.errors : [error];
  return errors.map((one) => messageOf(one).split("\n")[0]?.replace(/\.$/, "")).join("; ");
}
