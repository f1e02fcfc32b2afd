import type { InboxItem } from "../../model/inbox.ts";

const KINDS = ["held", "approval", "ambiguous"] as const;
const WORDS = { held: "held", approval: "to approve", ambiguous: "ambiguous" } as const;
const MOST_ITEMS = 100;
/** SNS takes 256 KB. */
const MOST_BYTES = 200_000;

export type WaitingItem = Exclude<InboxItem, { kind: "error" }>;

/** One message for any number of items: all are counted, and the most urgent listed. */
export class Announcement {
  readonly #counts = { held: 0, approval: 0, ambiguous: 0 };
  readonly #listed: Record<WaitingItem["kind"], WaitingItem[]> = {
    held: [],
    approval: [],
    ambiguous: [],
  };

  add(item: WaitingItem): void {
    if (++this.#counts[item.kind] <= MOST_ITEMS) this.#listed[item.kind].push(item);
  }

  get size(): number {
    return Object.values(this.#counts).reduce((sum, count) => sum + count);
  }

  toText(name: string, run: string, withSummaries: boolean): string {
    const listed = Object.values(this.#listed).flat().slice(0, MOST_ITEMS);
    const items = listed.map((item) => ({
      ...described(item),
      ...(withSummaries && { summary: item.summary }),
    }));
    while (Buffer.byteLength(JSON.stringify(items)) > MOST_BYTES) items.pop();
    const counts = this.#counts;
    const parts = KINDS.filter((kind) => counts[kind] > 0).map(
      (kind) => `${counts[kind]} ${WORDS[kind]}`,
    );
    const text = `Rejoin ${name} needs a person: ${parts.join(", ")}. See rejoin inbox.`;
    return JSON.stringify({ text, name, run, counts, items, unlisted: this.size - items.length });
  }
}

/** Nothing here is a value of anyone's. */
function described(item: WaitingItem) {
  const common = { id: item.id, kind: item.kind, connector: item.connector };
  switch (item.kind) {
    case "held":
      return { ...common, hazard: item.hazard, count: item.count };
    case "ambiguous":
      return { ...common, candidates: item.candidates.length };
    case "approval": {
      const approvers = item.policies.map(({ by, need }) => ({ by, need }));
      return {
        ...common,
        event: item.event,
        approvers,
        expiresAt: new Date(item.expiresAt).toISOString(),
      };
    }
  }
}
