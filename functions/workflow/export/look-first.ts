import {
  type Finding,
  findingFor,
  type Newcomer,
  probesFor,
  tellingTerms,
} from "../../engine/staging/sightings.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import type { Sighting } from "../../model/change.ts";
import { except } from "../../model/values.ts";
import { getDisowned } from "../../store/records/inbox.ts";
import { getObjects } from "../../store/records/objects.ts";
import { getReadState, putReadState, withoutCheckpoint } from "../../store/records/reads.ts";
import { OUT_OF_SCOPE } from "../auxiliary-sync/unique.ts";
import { type Batch, connectorNamed, reaching } from "../batch/batch.ts";
import { failWrite, type Planned } from "./planned.ts";

export type Creating = Planned & Newcomer;
type FoundAccount = Extract<Finding, { kind: "account" }>;

const MOST_CANDIDATES = 10;

/** Keeps back each new account whose system turns out to have it, or one of its unique values. */
export async function afterLooking(batch: Batch, wanted: readonly Creating[]) {
  const { table, space, ledger, cases } = batch;
  const holders = await sightingsByTerm(batch, await lookUp(batch, wanted));
  if (holders.size === 0) return wanted;
  const ids = wanted.map(({ identity }) => identity.id);
  const disowned = await getDisowned(table, space.id, "identity", ids);
  const state = await getReadState(table, space.connector);
  const holdersOf = (term: string) => holders.get(term) ?? [];

  let needsRead = false;
  const clear = wanted.filter((write) => {
    const { id } = write.identity;
    const finding = findingFor(space, write, holdersOf, disowned.get(id) ?? []);
    if (!finding) return true;
    if (!finding.terms.flatMap(holdersOf).some(({ standing }) => standing === "unread")) {
      if (finding.kind === "account") raiseOutsider(batch, write, finding);
      else yieldValues(batch, write, finding.terms);
    } else if (state.epoch === batch.run.epoch) {
      failWrite(batch, write, "an account that may be theirs has appeared since the last read");
    } else {
      needsRead = true;
      ledger.enqueue(write.retry.step, space.id, write.retry.task);
      cases.keep(id);
    }
    return false;
  });
  if (needsRead) {
    await table.write([putReadState(space.connector, withoutCheckpoint(state))]);
    ledger.request("poll", space.connector);
  }
  return clear;
}

/** Notes that these values are taken, and asks for the next. */
export function yieldValues(
  { space, ledger }: Batch,
  { intent, retry }: Planned,
  terms: readonly string[],
): void {
  ledger.index(OUT_OF_SCOPE, terms);
  ledger.enqueue(intent.change.type === "add" ? "provision" : "update", space.id, retry.task);
}

async function lookUp({ runtime, topology, space }: Batch, wanted: readonly Newcomer[]) {
  // A mirror finds its entries by where they are.
  if (wanted.length === 0 || space.mirror) return [];
  const probesOfAll = () => wanted.flatMap((newcomer) => probesFor(space, newcomer));
  async function ask() {
    const connector = await runtime.connect(connectorNamed(topology, space.connector));
    if (!connector.lookUp) return [];
    const probes = probesOfAll();
    return probes.length > 0 ? connector.lookUp(space.objectType, probes) : [];
  }
  return reaching(space.connector, ask, () => probesOfAll().flatMap(Object.values));
}

/** What the connector space shows of an object has been weighed already. */
async function sightingsByTerm({ table, space }: Batch, sightings: readonly Sighting[]) {
  const unread = sightings.filter(({ standing }) => standing === "unread");
  const staged = await getObjects(
    table,
    space.id,
    unread.map(({ anchor }) => anchor),
  );
  const holders = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    const known = staged.get(sighting.anchor);
    const weighed = known && !known.missing ? tellingTerms(space, known) : [];
    for (const term of except(tellingTerms(space, sighting), weighed)) {
      const others = holders.get(term);
      if (others) others.push(sighting);
      else holders.set(term, [sighting]);
    }
  }
  return holders;
}

function raiseOutsider({ space, type, cases }: Batch, write: Planned, found: FoundAccount): void {
  const candidates = found.sightings.slice(0, MOST_CANDIDATES).map((sighting) => ({
    id: sighting.anchor,
    side: "object" as const,
    label: `${space.connector} ${nameOf(sighting)}`,
    unavailable: "it lies outside what the connector reads",
  }));
  const named = candidates.map(({ label }) => label).join(" and ");
  const match = `${labelOf(type, write.identity)} matches ${named} by ${found.by}`;
  const advice = "move it in, or reject this item to have a new account made";
  cases.ambiguous(write.retry, `${match}, which is outside what the connector reads; ${advice}`, {
    side: "identity",
    terms: found.terms,
    candidates,
  });
}
