import { digestOf, spaceId } from "../../model/ids.ts";
import type { InboxItem, ShownChange } from "../../model/inbox.ts";
import { ON_IDENTITIES } from "../../model/work.ts";
import type { AttributeDiff, Place } from "../shapes/diff.ts";
import type { InboxEntry } from "../shapes/inbox.ts";
import { counting } from "../texts.ts";
import { answersTo, type Decider, joinsFor } from "./offers.ts";
import type { DetailedItem } from "./page.ts";
import { approversOf } from "./wording.ts";

/** An item, with all that this person can do about it. */
export function entryOf(decider: Decider, item: InboxItem, shown: DetailedItem): InboxEntry {
  const { id, kind, connector, summary, status, comparison } = shown;
  return {
    ...{ id, kind, connector, summary, status },
    seen: digestOfItem(item),
    about: subjectOf(item),
    ...detailsOf(item, shown),
    answers: answersTo(decider, item, comparison?.subject),
    joins: item.kind === "ambiguous" ? joinsFor(decider, item) : [],
  };
}

/** An ambiguous join keeps its id while its candidates change. */
export function digestOfItem(item: InboxItem): string {
  const candidates = item.kind === "ambiguous" ? item.candidates.map(({ id }) => id) : [];
  return digestOf(JSON.stringify([item.id, item.summary, candidates]), 8);
}

function subjectOf(item: InboxItem): Place | undefined {
  if (item.kind === "held" || !item.retry) return undefined;
  return placeOf(item, item.retry.task.id, ON_IDENTITIES.has(item.retry.step));
}

function placeOf({ connector, type }: InboxItem, id: string, isIdentity: boolean): Place {
  return isIdentity ? { identity: id } : { space: spaceId(connector, type), anchor: id };
}

function detailsOf(item: InboxItem, shown: DetailedItem): Partial<InboxEntry> {
  switch (item.kind) {
    case "ambiguous": {
      const candidates = item.candidates.map(({ id, side, label, unavailable }) => ({
        label,
        place: placeOf(item, id, side === "identity"),
        unavailable,
      }));
      return { comparison: shown.comparison && { ...shown.comparison, candidates } };
    }
    case "held": {
      const { hazard, cause, count, sample, undone } = item;
      return { hold: { hazard, cause, count, sample, undone } };
    }
    case "approval": {
      const { changes = [], approvedBy = [] } = shown;
      const approval = {
        event: item.event,
        identity: item.identity,
        attributes: changes.map(attributeDiff),
        needs: approversOf(shown),
        approvedBy,
        expiresAt: new Date(item.expiresAt).toISOString(),
      };
      return { approval };
    }
    case "error":
      return { failure: { attempts: item.attempts, nextTry: shown.nextTry } };
  }
}

function attributeDiff({ attribute, before, after, more }: ShownChange): AttributeDiff {
  const note = more ? `and ${counting(more, "more value")} that would go or come` : undefined;
  return { attribute, before: { values: before }, after: { values: after }, note };
}
