import { isCounted, isRelease, restamp, verdictOn } from "../../engine/brake/verdicts.ts";
import type { Checkpost, Gates, Hazard, HazardKind, Proposal } from "../../model/hazard.ts";
import type { Task } from "../../model/work.ts";
import { getGates, getProposals, proposalKey } from "../../store/records/brake.ts";
import { put } from "../../store/records/json.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { momentOf } from "../payload.ts";
import { POSTS } from "./posts.ts";

export interface Clearance {
  /** The kinds that may not go ahead yet. */
  readonly held: readonly HazardKind[];
  /** Some of them the brake has not even counted yet. */
  readonly undecided: boolean;
  /** A person released them. */
  readonly approved: boolean;
}

const FREE: Clearance = { held: [], undecided: false, approved: false };

/** Where a batch hands its destructive changes to the brake, and learns which may go ahead. */
export class Barrier {
  readonly #batch: Batch;
  readonly #post: Checkpost;
  readonly #gates: Gates;
  readonly #proposals: Map<string, Proposal>;

  static async open(batch: Batch, post: Checkpost): Promise<Barrier> {
    const { table, space } = batch;
    const proposals = await getProposals(table, space.id, post, idsIn(batch));
    const gates = proposals.size > 0 ? await getGates(table, space.id) : {};
    return new Barrier(batch, post, gates, proposals);
  }

  private constructor(
    batch: Batch,
    post: Checkpost,
    gates: Gates,
    proposals: Map<string, Proposal>,
  ) {
    this.#batch = batch;
    this.#post = post;
    this.#gates = gates;
    this.#proposals = proposals;
  }

  /** The task, with the excuses that it had when it first came here. */
  recall(task: Task): Task {
    const earlier = this.#proposals.get(task.id)?.excuses;
    return earlier
      ? { ...task, excuses: [...new Set([...earlier, ...(task.excuses ?? [])])] }
      : task;
  }

  submit(
    { id: subject, excuses }: Task,
    label: () => string,
    wanted: readonly Hazard[],
  ): Clearance {
    if (wanted.length === 0) {
      this.withdraw(subject);
      return FREE;
    }
    const { run, space, ledger } = this.#batch;
    const before = this.#proposals.get(subject);
    const hazards = restamp(wanted, before, momentOf(run));
    if (JSON.stringify(hazards) !== JSON.stringify(before?.hazards)) {
      const proposal: Proposal = { subject, label: label(), excuses, hazards };
      ledger.writeFirst(put(proposalKey(space.id, this.#post, subject), proposal));
      this.#requestCount();
    }
    const verdicts = hazards.map(({ kind, since }) => verdictOn(this.#gates[kind], since));
    return {
      held: hazards.filter((_, index) => !isRelease(verdicts[index])).map(({ kind }) => kind),
      undecided: hazards.some(({ kind, since }) => !isCounted(this.#gates[kind], since)),
      approved: verdicts.every((verdict) => verdict?.outcome === "approved"),
    };
  }

  /** The subject's changes are done, or no longer wanted. */
  withdraw(subject: string): void {
    if (!this.#proposals.delete(subject)) return;
    const { space, ledger } = this.#batch;
    ledger.removeAfterwards(proposalKey(space.id, this.#post, subject));
    this.#requestCount();
  }

  #requestCount(): void {
    const { space, ledger } = this.#batch;
    ledger.request(POSTS[this.#post].count, space.id);
  }
}
