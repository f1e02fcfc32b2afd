import type { Decision, ShownChange } from "../../functions/model/inbox.ts";
import type { BulkOutcome } from "../../functions/operations/inbox/bulk.ts";
import type { DetailedItem, InboxPage } from "../../functions/operations/inbox/page.ts";
import { approversOf, EFFECTS } from "../../functions/operations/inbox/wording.ts";
import type { ShownItem } from "../../functions/operations/inbox.ts";
import { paint, plain } from "../terminal.ts";
import { comparisonLines } from "./comparison.ts";

export async function* inboxLines(
  page: InboxPage,
  { isFiltered, isAll }: { isFiltered: boolean; isAll?: boolean },
): AsyncGenerator<string> {
  for await (const item of page.items()) {
    const { approve, reject } = EFFECTS[item.kind];
    yield* itemLines(item, item.status === "open" ? item.id : `${item.id} (${item.status})`);
    const isBarred = item.candidates?.every(({ unavailable }) => unavailable);
    yield paint("dim", `    ${isBarred ? "" : `approve ${approve}; `}reject ${reject}\n`);
  }
  const { count, seen, more } = page.extent;
  if (count === 0) {
    yield isFiltered ? "No item matches." : "Nothing needs a person.";
  } else if (more) {
    yield `These are the first ${count}. Narrow them with --kind, --connector or --text, or raise --limit.`;
  } else if (isFiltered && !isAll && count > 1) {
    yield `To answer all of these, give approve or reject the same filter and --count ${count} --seen ${seen}.`;
  }
}

export function* itemLines(item: DetailedItem, title: string): Generator<string> {
  yield `${paint("bold", title)}  ${paint("yellow", item.kind)}: ${plain(item.summary)}`;
  for (const line of detailLines(item)) yield `    ${line}`;
}

function detailLines(item: DetailedItem): string[] {
  const { candidates = [], comparison, sample = [], count = 0, changes = [] } = item;
  switch (item.kind) {
    case "held":
      return [...sample.map(plain), ...(count > sample.length ? ["…"] : [])];
    case "ambiguous": {
      const names = candidates.map(({ label, unavailable }, index) =>
        plain(`${index + 1}. ${label}${unavailable ? ` (${unavailable})` : ""}`),
      );
      return [...names, ...(comparison ? comparisonLines(comparison) : [])];
    }
    case "approval":
      return [...changes.flatMap(changeLines), `${needs(item)}; expires ${item.expiresAt}`];
    case "error":
      return [retryLine(item)];
  }
}

function changeLines({ attribute, before, after, more }: ShownChange): string[] {
  return [
    ...before.map((value) => paint("red", plain(`- ${attribute}: ${value}`))),
    ...after.map((value) => paint("green", plain(`+ ${attribute}: ${value}`))),
    ...(more ? [plain(`… ${attribute}: ${more} more values change`)] : []),
  ];
}

function needs(item: ShownItem): string {
  const { approvedBy = [] } = item;
  const given = approvedBy.length > 0 ? `; approved by ${approvedBy.join(", ")}` : "";
  return plain(`needs ${approversOf(item)}${given}`);
}

function retryLine({ attempts, nextTry }: ShownItem): string {
  const tried = attempts === 1 ? "tried once" : `tried ${attempts} times`;
  if (nextTry === undefined) return `${tried}; waits for a person, or for its data to change`;
  return `${tried}; next try ${Date.parse(nextTry) > Date.now() ? `from ${nextTry}` : "in the next run"}`;
}

export function decisionLine(item: ShownItem): string {
  const { id, kind, status } = item;
  if (status === "open") return `Item ${id} has your approval, and stays open: it ${needs(item)}.`;
  return `Item ${id} is ${status}. The next run ${EFFECTS[kind][status === "approved" ? "approve" : "reject"]}.`;
}

export function bulkLines(
  { answered, left, reasons }: BulkOutcome,
  answer: Decision["answer"],
): string[] {
  const done = `${answer === "approve" ? "Approved" : "Rejected"}: ${answered}. The next run acts on them.`;
  if (left === 0) return [done];
  const more = left > reasons.length ? ["  …"] : [];
  return [done, `Left open: ${left}.`, ...reasons.map((reason) => `  ${plain(reason)}`), ...more];
}
