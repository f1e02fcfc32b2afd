import type { Refusal } from "../../model/plan.ts";
import type { Task } from "../../model/work.ts";
import { put } from "../../store/records/json.ts";
import { getRefusals, refusalKey } from "../../store/records/plans.ts";
import { type Batch, idsIn } from "../batch.ts";

/** What one batch refuses under a plan. As in the inbox, what it does not refuse again is over. */
export class Refusals {
  readonly #batch: Batch;
  readonly #plan: string;
  readonly #known: Map<string, Refusal>;

  static async open(batch: Batch, plan: string): Promise<Refusals> {
    const known = await getRefusals(batch.table, plan, batch.space.id, idsIn(batch));
    return new Refusals(batch, plan, known);
  }

  private constructor(batch: Batch, plan: string, known: Map<string, Refusal>) {
    this.#batch = batch;
    this.#plan = plan;
    this.#known = known;
  }

  /** The task goes on a list that no step works on, and that the next run takes up. */
  add(task: Task, refusal: Omit<Refusal, "space">): void {
    const { space, ledger } = this.#batch;
    ledger.enqueue(refusal.type === "add" ? "refusedCreations" : "refusedUpdates", space.id, task);
    ledger.writeFirst(put(this.#keyOf(task.id), { space: space.id, ...refusal }));
    this.#known.delete(task.id);
  }

  /** A creation stays refused until it goes, since the steps that update pass over it. */
  close(written: ReadonlySet<string>): void {
    for (const [id, { type }] of this.#known) {
      if (type !== "add" || written.has(id)) this.#batch.ledger.removeAfterwards(this.#keyOf(id));
    }
  }

  #keyOf(identity: string) {
    return refusalKey(this.#plan, this.#batch.space.id, identity);
  }
}
