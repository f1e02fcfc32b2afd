import { hearsEvents } from "../../engine/rules/events.ts";
import { withFirstMemories } from "../../engine/rules/first-memory.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { scanIdentities } from "../../store/records/identities.ts";
import { getManifest, idOfKnown } from "../../store/records/manifest.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { accountsOf } from "../batch/links.ts";

const SIDES = ["inbound", "outbound"] as const;

/** Stores a memory in each link of these buckets that is older than its rules. */
export async function giveFirstMemories(batch: Batch): Promise<void> {
  const { table, space, type, ledger } = batch;
  const { spaces } = await getManifest(table);
  const known = spaces.find((one) => idOfKnown(one) === space.id);
  const former = known?.formerInputs ?? {};
  const sides = SIDES.filter((side) => former[side] && hearsEvents(space[side]));
  if (sides.length === 0) return;

  for await (const identities of scanIdentities(table, idsIn(batch))) {
    const lacking = identities.filter(
      (one) => one.type === type.name && sides.some((side) => !one.links[space.slot]?.[side]),
    );
    const accounts = await accountsOf(table, space, lacking);
    for (const identity of lacking) {
      const object = accounts.get(identity.id);
      if (!object) continue;
      const subject = { type, space, identity, values: valuesOf(type, identity) };
      const after = withFirstMemories(subject, object, former);
      if (after !== identity) ledger.saveIdentity(type, identity, after);
    }
    await ledger.commit();
  }
}
