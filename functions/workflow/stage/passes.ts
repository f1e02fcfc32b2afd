import { isTarget, seeksLinks } from "../../engine/follow-up/consequences.ts";
import { identityTerms, objectTerms } from "../../engine/joining/terms.ts";
import { needsDeriving } from "../../engine/values/derived-facts.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { reconsider } from "../../engine/values/presence.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { scanIdentities } from "../../store/records/identities.ts";
import { scanObjects } from "../../store/records/objects.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { giveFirstMemories } from "./first-memories.ts";

// Passes over a whole space, for a full run or a changed topology. Their tasks are buckets.

export function reindexObjects(batch: Batch): Promise<void> {
  const { space, ledger } = batch;
  return eachObject(batch, (object) =>
    ledger.index({ group: space.id, id: object.anchor }, objectTerms(space, object)),
  );
}

export function reindexIdentities(batch: Batch): Promise<void> {
  const { type, ledger } = batch;
  return eachIdentity(batch, (identity) => {
    const values = valuesOf(type, identity);
    ledger.index({ group: type.name, id: identity.id }, identityTerms(type, identity, values));
    ledger.setTimers(type, { identity, values });
  });
}

export function reviewObjects(batch: Batch): Promise<void> {
  const { space, ledger } = batch;
  return eachObject(batch, ({ anchor: id, missing }) => {
    ledger.enqueue(missing ? "leave" : "flow", space.id, { id, afresh: true });
    if (space.computed) ledger.enqueue("regroup", space.id, { id, afresh: true });
  });
}

export async function reviewIdentities(batch: Batch): Promise<void> {
  const { space, type, ledger, asOf } = batch;
  await giveFirstMemories(batch);
  return eachIdentity(batch, (identity) => {
    const task = { id: identity.id, afresh: true } as const;
    if (needsDeriving(type) || identity.derived) {
      if (space === type.spaces[0]) ledger.enqueue("derive", space.id, task);
    } else {
      const reconsidered = reconsider(type, identity, asOf);
      if (reconsidered !== identity) ledger.saveIdentity(type, identity, reconsidered);
    }
    if (identity.links[space.slot]) {
      if (isTarget(space)) ledger.enqueue("update", space.id, task);
    } else if (seeksLinks(space) && !identity.departed) {
      ledger.enqueue("reverseJoin", space.id, { id: identity.id });
    }
  });
}

function eachObject(batch: Batch, visit: (object: StagedObject) => void): Promise<void> {
  return passOver(batch, scanObjects(batch.table, batch.space.id, idsIn(batch)), visit);
}

function eachIdentity(batch: Batch, visit: (identity: Identity) => void): Promise<void> {
  return passOver(batch, scanIdentities(batch.table, idsIn(batch)), (identity) => {
    if (identity.type === batch.type.name) visit(identity);
  });
}

async function passOver<T>(batch: Batch, pages: AsyncIterable<T[]>, visit: (record: T) => void) {
  for await (const records of pages) {
    for (const record of records) visit(record);
    await batch.ledger.commitIfOver(batch.runtime.tuning.batchSize);
    batch.progress(records.length);
  }
}
