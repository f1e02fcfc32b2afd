import type { Change, Outcome } from "../../../model/change.ts";
import { ObjectError, RejoinError } from "../../../model/errors.ts";
import type { Database } from "../database.ts";
import type { Child, Layout } from "../layout.ts";
import { SqlError } from "../session.ts";
import { add } from "./add.ts";
import { modify } from "./modify.ts";
import { prepare, type Write } from "./prepared.ts";
import { remove } from "./remove.ts";

export interface Target {
  readonly layout: Layout;
  /** The child tables whose values are anchors of these objects. */
  readonly referrers: readonly Child[];
}

// What points to a row is changed before the row goes.
const ORDER = ["modify", "delete", "add"] as const;

/** Changes are tried in one transaction. If any is refused, each half is tried by itself. */
export class Batch {
  readonly #database: Database;
  readonly #target: Target;
  readonly #outcomes = new Map<Write, Outcome>();
  #mayHaveWritten = false;

  constructor(database: Database, target: Target) {
    this.#database = database;
    this.#target = target;
  }

  async write(changes: readonly Change[]): Promise<Outcome[]> {
    const prepared = changes.map((change) => this.#prepare(change));
    const writes = prepared.filter((write) => "type" in write);
    let message = "";
    try {
      await this.#settle(ORDER.flatMap((type) => ofType(type, writes)));
    } catch (error) {
      if (!this.#mayHaveWritten || !(error instanceof RejoinError)) throw error;
      message = error.message;
    }
    return prepared.map((write) =>
      "status" in write ? write : (this.#outcomes.get(write) ?? { status: "unknown", message }),
    );
  }

  #prepare(change: Change): Write | Outcome {
    try {
      return prepare(this.#target.layout, change);
    } catch (error) {
      return refusalFor(error);
    }
  }

  async #settle(writes: readonly Write[]): Promise<void> {
    const [first, second] = writes;
    if (!first) return;
    const refusal = await this.#commit(writes).then(() => undefined, refusalFor);
    if (!refusal) return;
    if (!second) return void this.#outcomes.set(first, refusal);
    const half = Math.ceil(writes.length / 2);
    await this.#settle(writes.slice(0, half));
    await this.#settle(writes.slice(half));
  }

  #commit(writes: readonly Write[]): Promise<void> {
    const { layout, referrers } = this.#target;
    return this.#database.within("write", async (session) => {
      const results = [
        await modify(session, layout, ofType("modify", writes)),
        await remove(session, layout, ofType("delete", writes), referrers),
        await add(session, layout, ofType("add", writes)),
      ];
      this.#mayHaveWritten = true;
      await session.end("commit");
      for (const outcomes of results) {
        for (const [write, outcome] of outcomes) this.#outcomes.set(write, outcome);
      }
    });
  }
}

/** A rollback is what refuses one change alone, and what keeps a row and its children together. */
export function requireWritable({ relation, children }: Layout): void {
  const relations = [relation, ...children.map((child) => child.relation)];
  const unsafe = relations.find(({ hasTransactions }) => !hasTransactions);
  if (!unsafe) return;
  throw new RejoinError(`${unsafe.label} has no transactions, so it is not written. Use InnoDB.`);
}

function ofType(type: Write["type"], writes: readonly Write[]): Write[] {
  return writes.filter((write) => write.type === type);
}

/** Throws what is not the fault of a change. */
function refusalFor(error: unknown): Outcome {
  if (error instanceof ObjectError) return { status: "refused", message: error.message };
  if (error instanceof SqlError && error.blame === "change") {
    return { status: "refused", message: error.reason };
  }
  throw error;
}
