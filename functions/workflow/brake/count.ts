import {
  decisivePopulation,
  isCounted,
  isRelease,
  limitFor,
  limitOn,
  NEW_GATE,
  pruned,
  recentCount,
  verdictOn,
  withVerdict,
} from "../../engine/brake/verdicts.ts";
import {
  type Checkpost,
  type Gate,
  type Gates,
  HAZARDS,
  type HazardKind,
  type Moment,
  type Verdict,
} from "../../model/hazard.ts";
import { spaceId } from "../../model/ids.ts";
import { gatesKey, getGates, scanProposals } from "../../store/records/brake.ts";
import { itemKey, putItem, scanKinds } from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { doubtAbout } from "./doubt.ts";
import { Heap } from "./heap.ts";
import { populationFor } from "./population.ts";
import { POSTS } from "./posts.ts";

/**
 * These take access away for a reason that a source has stated. Those that come after a hold began
 * are judged by themselves, so that a real leaver does not wait behind a bad feed.
 */
const URGENT: readonly HazardKind[] = ["excluded", "deleted", "disabled", "removed"];

/** What waits at one gate. */
interface Waiting {
  readonly unsettled: Heap;
  /** Those of them that the open hold covers, and those that came after it. */
  readonly held: Heap;
  readonly later: Heap;
  readonly rejected: Heap;
  readonly verdicts: Set<Verdict>;
}

/** The brake: counts the hazards that wait in a space, and passes or holds each kind as a whole. */
export async function countHazards(context: SpaceContext, post: Checkpost): Promise<void> {
  const { table, space, ledger } = context;
  const before = await getGates(table, space.id);
  const waiting = await gather(context, post, before);
  const after: Partial<Record<HazardKind, Gate>> = { ...before };
  for (const kind of HAZARDS[post]) {
    const gate = before[kind];
    const atGate = waiting.get(kind);
    if (gate || atGate) after[kind] = await decide(context, kind, gate ?? NEW_GATE, atGate);
  }
  await withdrawItems(context, post, after);
  await sendBack(context, post, before, after);
  if (JSON.stringify(after) !== JSON.stringify(before)) {
    ledger.writeAfterwards(put(gatesKey(space.id), after));
  }
}

async function gather({ table, space }: SpaceContext, post: Checkpost, gates: Gates) {
  const waiting = new Map<HazardKind, Waiting>();
  for await (const proposals of scanProposals(table, space.id, post)) {
    for (const proposal of proposals) {
      for (const hazard of proposal.hazards) {
        const atGate = waiting.get(hazard.kind) ?? nothingWaiting();
        waiting.set(hazard.kind, atGate);
        const verdict = verdictOn(gates[hazard.kind], hazard.since);
        if (verdict) atGate.verdicts.add(verdict);
        if (!isRelease(verdict)) atGate[verdict ? "rejected" : "unsettled"].add(proposal, hazard);
        const side = isCounted(gates[hazard.kind], hazard.since) ? "held" : "later";
        if (!verdict) atGate[side].add(proposal, hazard);
      }
    }
  }
  return waiting;
}

async function decide(
  context: SpaceContext,
  kind: HazardKind,
  gate: Gate,
  { unsettled, held, later, rejected, verdicts }: Waiting = nothingWaiting(),
): Promise<Gate> {
  const { runtime, space, ledger } = context;
  const now = runtime.now();
  let next: Gate = { ...pruned(gate, verdicts, now), hold: undefined };
  const items =
    rejected.count > 0
      ? [rejected.asItem(space, kind, "rejected", "the brake held this, and a person rejected it")]
      : [];

  const pass = ({ upTo, count }: Heap, after?: Moment) => {
    next = withVerdict(next, { upTo, after, outcome: "passed", at: now, count });
  };
  const goesAhead =
    URGENT.includes(kind) &&
    held.count > 0 &&
    later.count > 0 &&
    !later.hasRevised &&
    !(await causeToHold(context, kind, later.count, recentCount(gate, now)));
  if (goesAhead) pass(later, gate.hold?.upTo);
  const rest = goesAhead ? held : unsettled;
  const earlier = Math.max(gate.hold?.after ?? 0, recentCount(next, now));
  const cause = rest.count > 0 ? await causeToHold(context, kind, rest.count, earlier) : undefined;
  if (cause) {
    const item = rest.asItem(space, kind, "open", cause);
    next = { ...next, hold: { upTo: rest.upTo, after: earlier } };
    items.push(item);
    if (!gate.items.includes(item.id)) {
      ledger.note({
        kind: "decision",
        space: space.id,
        by: "brake",
        action: "hold",
        about: item.summary,
      });
    }
  } else if (rest.count > 0) {
    pass(rest);
  }

  ledger.writeFirst(...items.map(putItem));
  return { ...next, items: items.map(({ id }) => id) };
}

/** It goes by the inbox, since a crash may have left an item there that no gate remembers. */
async function withdrawItems(
  { table, space, ledger }: SpaceContext,
  post: Checkpost,
  gates: Gates,
) {
  for await (const items of scanKinds(table, ["held"])) {
    for (const item of items) {
      if (item.kind !== "held" || spaceId(item.connector, item.type) !== space.id) continue;
      const kind = HAZARDS[post].find((each) => each === item.hazard);
      if (kind && !gates[kind]?.items.includes(item.id)) ledger.writeFirst(itemKey(item.id));
    }
  }
}

async function causeToHold(
  context: SpaceContext,
  kind: HazardKind,
  count: number,
  earlier: number,
) {
  const doubt = kind === "gone" ? await doubtAbout(context) : undefined;
  if (doubt && count > doubt.tolerated) return doubt.cause;
  const stated = limitOn(context.space.brake, kind);
  if (earlier + count <= limitFor(0, stated)) return undefined;
  const limit = limitFor(
    await populationFor(context, kind, decisivePopulation(earlier + count, stated)),
    stated,
  );
  if (earlier + count <= limit) return undefined;
  const more = earlier > 0 ? `with ${earlier} earlier in the hour, ` : "";
  return `${more}that is over the limit of ${limit}`;
}

/** Returns subjects to their step: to carry out what is released, or the harmless rest of what is held. */
async function sendBack(context: SpaceContext, post: Checkpost, before: Gates, after: Gates) {
  const { runtime, table, space, ledger } = context;
  for await (const proposals of scanProposals(table, space.id, post)) {
    for (const { subject, hazards } of proposals) {
      const isDue = hazards.some(
        ({ kind, since }) =>
          isRelease(verdictOn(after[kind], since)) ||
          (post === "exports" && !isCounted(before[kind], since)),
      );
      if (isDue) ledger.enqueue(POSTS[post].resume, space.id, { id: subject });
    }
    await ledger.commitIfOver(runtime.tuning.batchSize);
  }
}

function nothingWaiting(): Waiting {
  return {
    unsettled: new Heap(),
    held: new Heap(),
    later: new Heap(),
    rejected: new Heap(),
    verdicts: new Set(),
  };
}
