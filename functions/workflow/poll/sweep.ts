import type { ConnectorPlan, Space } from "../../config/topology.ts";
import type { Gone, ListedPage, Sweep } from "../../connectors/contract.ts";
import { identifyingTerms } from "../../engine/joining/terms.ts";
import { unusable } from "../../engine/staging/staging.ts";
import type { Entry } from "../../model/change.ts";
import { getObjects, scanObjects } from "../../store/records/objects.ts";
import type { ReadState } from "../../store/records/reads.ts";
import { idsByTerm } from "../../store/records/term-index.ts";
import type { Table } from "../../store/table.ts";
import { objectsNamed } from "../batch/names.ts";
import { RollCall } from "../batch/roll-call.ts";
import { Fingerprint } from "./fingerprint.ts";
import { type Outbox, textOf } from "./outbox.ts";

/** Nothing, if a full read must look instead. */
type Swept = Pick<ReadState, "empty" | "listing"> | undefined;

/**
 * Compares a listing of anchors, DNs and stamps with the connector space, and queues what differs.
 * That finds deletes, moves, and changes that reached the server too late for the change search.
 * `matched` is the fingerprint of a listing that the connector space is known to match.
 */
export async function sweepInto(
  outbox: Outbox,
  table: Table,
  plan: ConnectorPlan,
  sweep: Sweep,
  matched: string | undefined,
): Promise<Swept> {
  if (matched && matched === (await Fingerprint.of(sweep.list()))) return {};
  // What the search has queued, or a fetch finds, may not be what the listing shows.
  let willMatch = outbox.count === 0;
  const staged = new Map<Space, RollCall>();
  for (const space of plan.spaces) staged.set(space, await stagedMarks(table, space));
  const fingerprint = new Fingerprint();
  const swept = await rollCallInto(outbox, table, plan, sweep, async (space, page) => {
    fingerprint.add(page);
    const differing = page.marks.filter(
      (mark) => !staged.get(space)?.has(textOf(mark)) && !outbox.has(mark),
    );
    if (differing.length > 0) await outbox.send(space, await sweep.fetch(page.type, differing), []);
    willMatch &&= differing.every((mark) => outbox.has(mark));
  });
  return swept && { ...swept, listing: willMatch ? fingerprint.finish() : undefined };
}

/** The part of a sweep that finds deletes: it queues the staged objects that are not listed. */
export async function rollCallInto(
  outbox: Outbox,
  table: Table,
  plan: ConnectorPlan,
  sweep: Sweep,
  onPage?: (space: Space, page: ListedPage) => Promise<void>,
): Promise<Swept> {
  const calls = new Map(
    plan.spaces.map((space) => [space.objectType, { space, listed: new RollCall() }]),
  );
  for await (const page of sweep.list()) {
    const call = calls.get(page.type);
    if (!call || page.rejects.length > 0) return undefined;
    for (const { anchor } of page.marks) call.listed.add(anchor);
    await onPage?.(call.space, page);
  }
  for (const { space, listed } of calls.values()) {
    for await (const absent of listed.absent(table, space)) {
      const anchors = absent.map(({ anchor }) => anchor);
      await outbox.send(space, [], anchors);
    }
  }
  const empty = [...calls].filter(([, { listed }]) => listed.isEmpty).map(([type]) => type);
  return { empty, listing: undefined };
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
