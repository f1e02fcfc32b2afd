import type { OutboundView, Subject } from "../../engine/accounts/export-flow.ts";
import { isList } from "../../engine/accounts/members.ts";
import { pointsToIdentityTerm } from "../../engine/joining/terms.ts";
import type { Identity } from "../../model/records.ts";
import { idsByTerm } from "../../store/records/term-index.ts";
import type { Batch } from "../batch/batch.ts";

/**
 * Gives those whose accounts are to be made now. Someone whose manager has none yet, and who is
 * nobody's manager, yields once: most accounts of a first load then take one write, and not two.
 */
export async function referentsFirst(
  { table, space, type, tasks, ledger, cases }: Batch,
  awaiting: readonly Subject[],
  viewOf: (identity: Identity) => OutboundView,
): Promise<readonly Subject[]> {
  const flows = space.outbound.flows.filter(
    (flow) => flow.reference?.types.includes(type.name) && !isList(flow),
  );
  if (flows.length === 0) return awaiting;
  const lacksReferent = ({ identity, values }: Subject) =>
    flows.some((flow) =>
      flow.reference?.candidates(values).some((id) => !viewOf(identity).resolve(id, flow)),
    );
  const mayYield = new Set(tasks.filter((task) => !task.hasYielded).map(({ id }) => id));
  const early = awaiting.filter((one) => mayYield.has(one.identity.id) && lacksReferent(one));
  const terms = early.map(({ identity }) => pointsToIdentityTerm(identity.id));
  const referrers = await idsByTerm(table, terms, type.name, 1);
  const yielding = new Set(early.filter((_, index) => referrers[index]?.length === 0));
  for (const { identity } of yielding) {
    ledger.enqueue("create", space.id, { id: identity.id, hasYielded: true });
    cases.keep(identity.id);
  }
  return awaiting.filter((subject) => !yielding.has(subject));
}
