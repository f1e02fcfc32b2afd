import { messageOf, RejoinError } from "../../model/errors.ts";
import type { Database } from "./database.ts";

/** Each write may hold a page in memory until its commit. */
export const WRITES_PER_COMMIT = 10_000;

interface Waiting {
  readonly size: number;
  readonly apply: () => void;
  readonly settle: (commit: Promise<unknown>) => void;
}

const lines = new WeakMap<Database, Commits>();

/**
 * Hands lmdb one commit at a time. Its thread reads instructions from buffers that this one fills
 * and frees, and where the two overlap it can read freed memory and abort the process.
 * Writes that arrive during one commit share the next.
 */
export class Commits {
  readonly #database: Database;
  readonly #batches: Waiting[] = [];
  #last: Promise<unknown> = Promise.resolve();

  static of(database: Database): Commits {
    const commits = lines.get(database) ?? new Commits(database);
    lines.set(database, commits);
    return commits;
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  /** `apply` makes `size` puts and removals. */
  batch(size: number, apply: () => void): Promise<unknown> {
    return new Promise((settle) => {
      this.#batches.push({ size, apply, settle });
      void this.#inTurn(async () => this.#commitBatches()).catch(() => {});
    });
  }

  /** `action` may read as well. */
  transaction<Result>(action: () => Result): Promise<Result> {
    return this.#inTurn(() => explained(this.#database.transaction(action)));
  }

  /** Resolves when all that was asked for has been committed, or has told its caller why not. */
  settled(): Promise<void> {
    return this.#inTurn(async () => {});
  }

  #commitBatches(): Promise<unknown> | undefined {
    let room = WRITES_PER_COMMIT;
    const taken = this.#batches.filter(({ size }, index) => {
      room -= size;
      return index === 0 || room >= 0;
    });
    if (taken.length === 0) return undefined;
    this.#batches.splice(0, taken.length);
    const applyAll = () => {
      for (const { apply } of taken) apply();
    };
    const commit = explained((async () => this.#database.batch(applyAll))());
    for (const { settle } of taken) settle(commit);
    return commit;
  }

  #inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
    const turn = this.#last.then(action, action);
    this.#last = turn;
    return turn;
  }
}

/** lmdb gives the cause of a failed commit in a second promise, which must not go unhandled. */
async function explained<Result>(commit: Promise<Result>): Promise<Result> {
  try {
    return await commit;
  } catch (error) {
    if (!(error instanceof Error && "commitError" in error)) throw error;
    const cause = await Promise.resolve(error.commitError).catch((reason: unknown) => reason);
    throw cannotWrite(cause);
  }
}

export function cannotWrite(cause: unknown): RejoinError {
  return new RejoinError(
    `Cannot write the state: ${messageOf(cause)}. Check that its disk has room, and run again.`,
    { cause },
  );
}
