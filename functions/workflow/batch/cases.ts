import { ObjectError } from "../../model/errors.ts";
import type { AmbiguousItem, InboxItem, Retry } from "../../model/inbox.ts";
import type { Task } from "../../model/work.ts";
import { getItems, itemId, itemKey, putItem } from "../../store/records/inbox.ts";
import type { SpaceContext } from "./batch.ts";

/** An object has at most one inbox item, and an identity one on each other topic. */
export const TOPICS = ["import", "derive", "match", "export", "restore", "references"] as const;
export type Topic = (typeof TOPICS)[number];

const FIRST_DELAY_MS = 60_000;
const LONGEST_DELAY_MS = 60 * 60_000;
/** They take about a day. Then it waits for a person, a full run, or a change in its data. */
const MOST_ATTEMPTS = 30;
const SUMMARY_LENGTH = 2000;

/** The inbox items of one batch. An item that the batch neither raises again nor keeps is over. */
export class Cases {
  readonly #context: SpaceContext;
  readonly #topic: Topic;
  readonly #known: Map<string, InboxItem>;

  static async open(context: SpaceContext, topic: Topic | undefined, tasks: readonly Task[]) {
    const ids = topic ? tasks.map((task) => task.id) : [];
    const known = topic ? await itemsOn(context, topic, ids) : new Map<string, InboxItem>();
    return new Cases(context, topic ?? "import", known);
  }

  private constructor(context: SpaceContext, topic: Topic, known: Map<string, InboxItem>) {
    this.#context = context;
    this.#topic = topic;
    this.#known = known;
  }

  /** Runs one object's part of a step, so that a fault in it fails that object alone. */
  attempt<T>(retry: Retry, label: () => string, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      this.fail(retry, `${label()}: ${error.message}`);
      return undefined;
    }
  }

  fail(retry: Retry, summary: string, wants?: string): void {
    const known = this.#known.get(retry.task.id);
    const common = this.#common(retry, summary);
    const attempts = known?.kind === "error" ? known.attempts + 1 : 1;
    // The next run always tries again; only a fault that lasts is given longer and longer rests.
    const rest = attempts === 1 ? 0 : FIRST_DELAY_MS * 2 ** (attempts - 2);
    const retryAt =
      attempts < MOST_ATTEMPTS || wants
        ? this.#context.runtime.now() + Math.min(rest, LONGEST_DELAY_MS)
        : undefined;
    const status = known?.summary === common.summary ? known.status : "open";
    this.#raise({ ...common, kind: "error", status, attempts, retryAt, wants });
  }

  ambiguous(
    retry: Retry,
    summary: string,
    details: Pick<AmbiguousItem, "side" | "terms" | "candidates">,
  ): void {
    this.#raise({ ...this.#common(retry, summary), kind: "ambiguous", status: "open", ...details });
  }

  /** Whether a subject is known to be waiting for this name. */
  waitsFor(id: string, name: string): boolean {
    const known = this.#known.get(id);
    return known?.kind === "error" && known.wants === name;
  }

  /** Leaves an item as it is, for a later step to settle. */
  keep(id: string): void {
    this.#known.delete(id);
  }

  close(): void {
    for (const { id } of this.#known.values()) this.#context.ledger.removeAfterwards(itemKey(id));
  }

  #common(retry: Retry, summary: string) {
    const { id, connector, objectType: type } = this.#context.space;
    return {
      id: itemId(this.#topic, id, retry.task.id),
      connector,
      type,
      summary: summary.slice(0, SUMMARY_LENGTH),
      retry: { step: retry.step, task: { id: retry.task.id, excuses: retry.task.excuses } },
    };
  }

  #raise(item: InboxItem & { retry: Retry }): void {
    const subject = item.retry.task.id;
    if (JSON.stringify(this.#known.get(subject)) !== JSON.stringify(item)) {
      this.#context.ledger.writeFirst(putItem(item));
    }
    this.keep(subject);
  }
}

export function itemsOn({ table, space }: SpaceContext, topic: Topic, ids: readonly string[]) {
  return getItems(table, ids, (id) => itemId(topic, space.id, id));
}
