import { excuse } from "../../engine/brake/hazards.ts";
import { allMatching, type Party } from "../../engine/joining/join.ts";
import { afterDelete, type InboundView, link, withdraw } from "../../engine/joining/links.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { isAborted } from "../../engine/values/import-flow.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { mayTakeOver } from "../../engine/values/presence.ts";
import { type Identity, isSameRecord, type StagedObject } from "../../model/records.ts";
import { WHOLE_INBOX } from "../../model/work.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getObjects } from "../../store/records/objects.ts";
import { ask } from "../approvals/ask.ts";
import { askForImport } from "../approvals/requests.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { linkedIdentities } from "../batch/links.ts";
import { Barrier } from "../brake/barrier.ts";
import { doubtAbout, hasWritesInDoubt } from "../brake/doubt.ts";
import { Neighbourhood } from "../joining/neighbourhood.ts";
import { inboundViews } from "../references/inbound.ts";

/** Lets go of objects that are missing or out of scope, once the brake does, and of what they gave. */
export async function leave(batch: Batch): Promise<void> {
  const { table, space, type, ledger, cases } = batch;
  const objects = await getObjects(table, space.id, idsIn(batch));
  const owners = await linkedIdentities(table, space, objects.values());
  const brake = await Barrier.open(batch, "imports");
  const doubt = await doubtAbout(batch);
  // Writes that an empty read could not settle can be settled once that is believed.
  const awaitsRead = doubt !== undefined && (await hasWritesInDoubt(batch));
  const succeeded = await withSuccessors(batch, [...owners.values()]);
  const { kept, granted } = await rulingsOn(batch, objects, owners);
  const consents = await getConsents(table, space.id, "inbound", idsIn(batch));

  for (const { id, excuses } of batch.tasks) {
    const object = objects.get(id);
    const owner = owners.get(id);
    const leavesScope = object?.excluded && owner && !owner.links[space.slot]?.excluded;
    if (!object || !(object.missing || leavesScope) || kept.has(id)) {
      brake.withdraw(id);
      if (object && !object.missing) cases.keep(id);
      // It is back, and ownership may have been waiting for it.
      if (owner && type.spaces[0] && mayTakeOver(type, owner, space.slot))
        ledger.enqueue("derive", type.spaces[0].id, { id: owner.id });
    } else if (owner && succeeded.has(owner.id)) {
      brake.withdraw(id);
      ledger.enqueue("postponed", space.id, { id });
    } else {
      // Nobody depends on an unlinked object, unless the read is suspect and it may yet be adopted.
      const matters = (owner && !owner.departed) || doubt?.keepsUnlinked;
      const isExcused = granted.has(id) || excuses?.includes(excuse.departure) === true;
      const hazard = {
        detail: owner && labelOf(type, owner),
        kind: object.missing ? "gone" : "excluded",
        weight: 1,
        fingerprint: "",
      } as const;
      const { held, approved } = brake.submit(
        { id },
        () => nameOf(object),
        matters && !isExcused ? [hazard] : [],
      );
      if (held.length > 0) continue;
      letGo(batch, object, owner, approved || isExcused);
      if (awaitsRead) ledger.request("poll", space.connector);
      ask(batch, "inbound", id, consents.get(id));
      brake.withdraw(id);
    }
  }
}

function letGo(batch: Batch, object: StagedObject, owner: Identity | undefined, approved: boolean) {
  const { space, type, ledger, tally, asOf } = batch;
  if (owner) {
    const after = (object.missing ? afterDelete : withdraw)(type, owner, space, asOf);
    ledger.saveIdentity(type, owner, after, approved ? "approved" : undefined);
  }
  ledger.request("recheck", WHOLE_INBOX, "waiting");
  if (!object.missing) return;
  ledger.removeObject(space, object);
  tally.add(`${space.connector}/imported/deleted`);
}

/** The anchors whose links stay since a rule stops or fails their delete, and those whose is granted. */
async function rulingsOn(
  batch: Batch,
  objects: ReadonlyMap<string, StagedObject>,
  owners: ReadonlyMap<string, Identity>,
) {
  const { space, type, ledger, cases } = batch;
  const granted = new Set<string>();
  const deleted = [...(space.inbound.rules.length > 0 ? owners : [])].flatMap(
    ([anchor, identity]) => {
      const object = objects.get(anchor);
      const by = identity.links[space.slot]?.by;
      return object?.missing && !object.excluded && by
        ? { type, space, identity, object, by, isGone: true }
        : [];
    },
  );
  const viewOf = await inboundViews(batch, deleted);
  const goes = (meeting: (typeof deleted)[number], view: InboundView) => {
    if (askForImport(batch, meeting, view)) granted.add(meeting.object.anchor);
    if (!isAborted(meeting, view.consents)) return true;
    const after = link(meeting, view);
    if (!isSameRecord(after, meeting.identity)) ledger.saveIdentity(type, meeting.identity, after);
    return false;
  };
  const kept = deleted.filter(
    (meeting) =>
      !cases.attempt(
        { step: "leave", task: { id: meeting.object.anchor } },
        () => `${space.connector} ${nameOf(meeting.object)}`,
        () => goes(meeting, viewOf(meeting.object)),
      ),
  );
  return { kept: new Set(kept.map(({ object }) => object.anchor)), granted };
}

/**
 * The identities that an unlinked object matches. Its join waits in the inbox, and the person's
 * accounts must still be there if it turns out to take the link over.
 */
async function withSuccessors(batch: Batch, identities: readonly Identity[]): Promise<Set<string>> {
  if (!batch.space.project) return new Set();
  const around = new Neighbourhood(batch);
  const parties = await around.load(
    "identity",
    identities.map(({ id }) => id),
  );
  await around.loadHolders("object", parties);
  const hasSuccessor = (party: Party) =>
    allMatching(party, around.lookUp).some(({ linked }) => !linked);
  return new Set(parties.filter(hasSuccessor).map(({ id }) => id));
}
