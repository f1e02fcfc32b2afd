import type { ConnectorPlan, Space } from "../../config/topology.ts";
import type { Gone, Sweep } from "../../connectors/contract.ts";
import { identifyingTerms } from "../../engine/joining/terms.ts";
import { unusable } from "../../engine/staging/staging.ts";
import type { Entry } from "../../model/change.ts";
import { getObjects, scanObjects } from "../../store/records/objects.ts";
import { idsByTerm } from "../../store/records/term-index.ts";
import type { Table } from "../../store/table.ts";
import { objectsNamed } from "../batch/names.ts";
import { RollCall } from "../batch/roll-call.ts";
import { Fingerprint } from "./fingerprint.ts";
import { type Outbox, textOf } from "./outbox.ts";

/**
 * Compares a listing of anchors, DNs and stamps with the connector space, and queues what differs.
 * That finds deletes, moves, and changes that reached the server too late for the change search.
 * It gives nothing if a full read must look instead.
 */
export async function sweepInto(outbox: Outbox, table: Table, plan: ConnectorPlan, sweep: Sweep) {
  const calls = new Map<string, { space: Space; staged: RollCall; listed: RollCall }>();
  for (const space of plan.spaces) {
    calls.set(space.objectType, {
      space,
      staged: await stagedMarks(table, space),
      listed: new RollCall(),
    });
  }
  const fingerprint = new Fingerprint();
  for await (const page of sweep.list()) {
    const { type, marks, rejects } = page;
    const call = calls.get(type);
    if (!call || rejects.length > 0) return undefined;
    fingerprint.add(page);
    for (const { anchor } of marks) call.listed.add(anchor);
    const differing = marks.filter((mark) => !call.staged.has(textOf(mark)) && !outbox.has(mark));
    if (differing.length > 0) await outbox.send(call.space, await sweep.fetch(type, differing), []);
  }
  for (const { space, listed } of calls.values()) {
    for await (const absent of listed.absent(table, space)) {
      const anchors = absent.map(({ anchor }) => anchor);
      await outbox.send(space, [], anchors);
    }
  }
  const empty = [...calls].filter(([, { listed }]) => listed.isEmpty).map(([type]) => type);
  return { empty, listing: fingerprint.finish() };
}

/** The anchors of objects that are known to be gone only by their DNs, which others may have by now. */
export async function anchorsAt(table: Table, space: Space, sweep: Sweep, gone: readonly Gone[]) {
  const dns = gone.flatMap(({ dn }) => dn ?? []);
  const suspects = [...(await objectsNamed(table, space, dns)).values()];
  const present = suspects.length > 0 ? await sweep.fetch(space.objectType, suspects) : [];
  const stillThere = new Set(present.map(({ anchor }) => anchor));
  return suspects.map(({ anchor }) => anchor).filter((anchor) => !stillThere.has(anchor));
}

/**
 * Whether a new entry has the DN or a join key of a staged object. That one may have been deleted
 * unseen, and then the newcomer must take over its link instead of being taken for someone else.
 */
export async function mayReplaceOthers(table: Table, space: Space, entries: readonly Entry[]) {
  const known = await getObjects(
    table,
    space.id,
    entries.map(({ anchor }) => anchor),
  );
  const terms = entries
    .filter((entry) => !known.has(entry.anchor) && !unusable(space, entry))
    .flatMap((entry) => identifyingTerms(space, entry));
  return (await idsByTerm(table, terms, space.id, 1)).some((ids) => ids.length > 0);
}

/** On DynamoDB, a scan costs a seventh of what it costs to get the same objects one by one. */
async function stagedMarks(table: Table, space: Space): Promise<RollCall> {
  const marks = new RollCall();
  for await (const objects of scanObjects(table, space.id)) {
    for (const object of objects) if (!object.missing) marks.add(textOf(object));
  }
  return marks;
}
