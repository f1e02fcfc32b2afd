import type { Dialect } from "./dialect.ts";
import type { Session } from "./session.ts";
import { type ServerSettings, signIn } from "./sign-in.ts";

type Mode = keyof Dialect["begin"];

/** Transactions, each on a connection of its own. One that does not commit itself is rolled back. */
export class Database {
  readonly #settings: ServerSettings;
  readonly #idle: Session[] = [];
  readonly #busy = new Set<Session>();

  constructor(settings: ServerSettings) {
    this.#settings = settings;
  }

  async within<T>(mode: Mode, work: (session: Session) => Promise<T>): Promise<T> {
    const session = await this.#begin(mode);
    try {
      return await work(session);
    } finally {
      await this.#end(session);
    }
  }

  async *reading<T>(work: (session: Session) => AsyncIterable<T>): AsyncGenerator<T> {
    const session = await this.#begin("read");
    try {
      yield* work(session);
    } finally {
      await this.#end(session);
    }
  }

  close(): void {
    for (const session of [...this.#idle.splice(0), ...this.#busy]) session.close();
  }

  async #begin(mode: Mode): Promise<Session> {
    const idle = this.#idle.pop();
    // A server drops a connection that is idle for long, which shows only now.
    const resumed = idle && (await started(idle, mode).catch(() => undefined));
    const session = resumed ?? (await started(await signIn(this.#settings), mode));
    this.#busy.add(session);
    return session;
  }

  async #end(session: Session): Promise<void> {
    if (session.isInTransaction) await session.end("rollback").catch(() => session.close());
    this.#busy.delete(session);
    if (!session.isClosed) this.#idle.push(session);
  }
}

async function started(session: Session, mode: Mode): Promise<Session> {
  await session.begin(mode).catch((error) => {
    session.close();
    throw error;
  });
  return session;
}
