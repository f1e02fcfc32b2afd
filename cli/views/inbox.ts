import type { Decision } from "../../functions/model/inbox.ts";
import type { ShownItem } from "../../functions/operations/inbox.ts";
import { paint, plain } from "../terminal.ts";

const EFFECTS: Record<ShownItem["kind"], Record<Decision["answer"], string>> = {
  held: {
    approve: "carries out these changes and what follows from them",
    reject: "leaves these changes undone",
  },
  ambiguous: {
    approve: "makes the link",
    reject: "treats them as different people",
  },
  approval: {
    approve: "applies the change, once all who must have approved",
    reject: "leaves it unapplied until the data changes",
  },
  error: {
    approve: "tries again",
    reject: "leaves it alone until the fault changes",
  },
};

export async function* inboxLines(items: AsyncIterable<ShownItem>): AsyncGenerator<string> {
  let isEmpty = true;
  for await (const item of items) {
    const { approve, reject } = EFFECTS[item.kind];
    yield* itemLines(item, item.status === "open" ? item.id : `${item.id} (${item.status})`);
    yield paint("dim", `    approve ${approve}; reject ${reject}\n`);
    isEmpty = false;
  }
  if (isEmpty) yield "Nothing needs a person.";
}

export function* itemLines(item: ShownItem, title: string): Generator<string> {
  const { kind, summary, candidates = [], sample = [], count = 0 } = item;
  yield `${paint("bold", title)}  ${paint("yellow", kind)}: ${plain(summary)}`;
  for (const [index, { label, unavailable }] of candidates.entries()) {
    yield `    ${index + 1}. ${plain(unavailable ? `${label} (${unavailable})` : label)}`;
  }
  for (const label of sample) yield `    ${plain(label)}`;
  if (count > sample.length) yield "    …";
}

export function decisionLine({ id, kind, status }: ShownItem, answer: Decision["answer"]): string {
  return `Item ${id} is ${status}. The next run ${EFFECTS[kind][answer]}.`;
}
