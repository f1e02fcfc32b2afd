import type { Refusal, StoredChange } from "../../model/plan.ts";
import type { ListKind, Task } from "../../model/work.ts";
import { put } from "../../store/records/json.ts";
import { getRefusals, refusalKey } from "../../store/records/plans.ts";
import { type Batch, idsIn } from "../batch/batch.ts";

/** What one batch refuses under a plan. As in the inbox, what it does not refuse again is over. */
export class Refusals {
  readonly #batch: Batch;
  readonly #plan: string;
  readonly #known: Map<string, Refusal>;

  /** `changes` are those of the batch's identities. */
  static async open(
    batch: Batch,
    plan: string,
    changes: ReadonlyMap<string, readonly StoredChange[]>,
  ): Promise<Refusals> {
    const subjects = idsIn(batch).flatMap((id) => {
      // The steps that update pass over an account that has been given up.
      const own = changes.get(id)?.filter(({ identity, unlinked }) => identity === id && !unlinked);
      return [id, ...(own ?? []).map((planned) => planned.id)];
    });
    const known = await getRefusals(batch.table, plan, batch.space.id, subjects);
    return new Refusals(batch, plan, known);
  }

  private constructor(batch: Batch, plan: string, known: Map<string, Refusal>) {
    this.#batch = batch;
    this.#plan = plan;
    this.#known = known;
  }

  /** The task goes on a list that no step works on, and that the next run takes up. */
  add(subject: string, list: ListKind, task: Task, refusal: Omit<Refusal, "space">): void {
    const { space, ledger } = this.#batch;
    ledger.enqueue(list, space.id, task);
    ledger.writeFirst(put(this.#keyOf(subject), { space: space.id, ...refusal }));
    this.#known.delete(subject);
  }

  /** A creation stays refused until it goes, since the steps that update pass over it. */
  close(written: ReadonlySet<string>): void {
    for (const [subject, { type }] of this.#known) {
      if (type !== "add" || written.has(subject))
        this.#batch.ledger.removeAfterwards(this.#keyOf(subject));
    }
  }

  #keyOf(subject: string) {
    return refusalKey(this.#plan, this.#batch.space.id, subject);
  }
}
