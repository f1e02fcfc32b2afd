import { MAX_DELIVERIES } from "../../functions/store/queue.ts";
import { checkLimits, stageByStage } from "../../functions/store/table.ts";

/** The items of a table, which outlast every process. */
export class Items {
  #partitions = new Map();

  get({ partition, sort }) {
    return this.#partitions.get(partition)?.values.get(sort);
  }

  query({ partition, prefix = "", after = "", limit }) {
    const stored = this.#partitions.get(partition);
    if (!stored) return [];
    const items = [];
    const start = placeOf(stored.sorts, after < prefix ? prefix : `${after}\0`);
    for (let at = start; items.length < limit && stored.sorts[at]?.startsWith(prefix); at++) {
      items.push({ partition, sort: stored.sorts[at], value: stored.values.get(stored.sorts[at]) });
    }
    return items;
  }

  apply(write) {
    checkLimits(write);
    const { partition, sort, value } = write;
    if (!this.#partitions.has(partition)) {
      this.#partitions.set(partition, { values: new Map(), sorts: [] });
    }
    const { values, sorts } = this.#partitions.get(partition);
    if (value === undefined) {
      if (values.delete(sort)) sorts.splice(placeOf(sorts, sort), 1);
      return;
    }
    if (!values.has(sort)) sorts.splice(placeOf(sorts, sort), 0, sort);
    values.set(sort, value);
  }
}

function placeOf(sorts, sort) {
  let low = 0;
  for (let high = sorts.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorts[middle] < sort) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One process's way to the table. A write that is interrupted has happened in any part. */
export function tableFor(actor, items) {
  return {
    get: (keys) => actor.call(() => keys.map((key) => items.get(key))),
    query: (queries) => actor.call(() => queries.map((query) => items.query(query))),
    write: stageByStage((writes) =>
      actor.change((isDone) => {
        for (const write of writes) if (isDone()) items.apply(write);
      }),
    ),
    putIf: (item, expected) =>
      actor.change((isDone) => {
        const matches = items.get(item) === expected;
        if (matches && isDone()) items.apply(item);
        return matches;
      }),
    flush: () => actor.call(() => {}),
  };
}

/** One process's way to a list of messages, which may be lost, or come again, even much later. */
export function queueFor(actor, queue) {
  return {
    send: (messages) =>
      actor.change((isDone) => {
        for (const { body } of messages) {
          if (isDone()) queue.waiting.push({ body, receipt: `${queue.sent++}`, deliveries: 0 });
        }
      }),
    receive: () =>
      actor.change(() => {
        if (queue.waiting.length > 0 && actor.suffers("expired message", 0.15)) {
          queue.waiting.splice(actor.chance.below(queue.waiting.length), 1);
        }
        if (queue.done.length > 0 && actor.suffers("repeated message", 0.3)) {
          queue.waiting.unshift({ ...actor.chance.pick(queue.done), deliveries: 0 });
        }
        queue.waiting = queue.waiting.filter(({ deliveries }) => deliveries < MAX_DELIVERIES);
        const delivered = queue.waiting.slice(0, 1 + actor.chance.below(3));
        for (const message of delivered) message.deliveries++;
        return delivered;
      }),
    acknowledge: (deliveries) =>
      actor.change((isDone) => {
        const receipts = deliveries.filter(isDone).map(({ receipt }) => receipt);
        queue.done.push(...deliveries);
        queue.waiting = queue.waiting.filter(({ receipt }) => !receipts.includes(receipt));
      }),
  };
}
