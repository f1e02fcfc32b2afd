import { MANY_REFERENCES } from "../../engine/follow-up/consequences.ts";
import type { Match, Party } from "../../engine/joining/join.ts";
import type { Retry } from "../../model/inbox.ts";
import type { Batch } from "../batch/batch.ts";
import { inboundViews } from "../references/inbound.ts";
import { labelFor } from "./ambiguity.ts";
import type { Neighbourhood } from "./neighbourhood.ts";
import { pair } from "./pairing.ts";

export interface Matched {
  readonly subject: Party;
  readonly match: Match & { kind: "link" };
}

/** Makes the links that matching found, whichever side it started from. */
export async function linkMatches(
  batch: Batch,
  around: Neighbourhood,
  matched: readonly Matched[],
  step: Retry["step"],
): Promise<void> {
  const pairs = matched.flatMap(({ subject, match: { partner, rule } }) => {
    const [anchor, id] =
      subject.side === "object" ? [subject.id, partner.id] : [partner.id, subject.id];
    const object = around.objects.get(anchor);
    const identity = around.identities.get(id);
    const by = batch.space.join[rule]?.label;
    return object && identity && by ? { subject, object, identity, by } : [];
  });
  const viewOf = await inboundViews(batch, pairs);
  for (const { subject, ...found } of pairs) {
    // That step remembers what a large group's members resolve to, before its first change needs it.
    if (Object.values(found.object.attributes).some(({ length }) => length >= MANY_REFERENCES)) {
      batch.ledger.enqueue("flow", batch.space.id, { id: found.object.anchor });
    }
    batch.cases.attempt(
      { step, task: { id: subject.id } },
      () => labelFor(batch, around, subject),
      () => pair(batch, found, viewOf(found.object)),
    );
  }
}
