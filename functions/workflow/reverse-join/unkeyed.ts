import { type Ambiguity, match, type Party } from "../../engine/joining/join.ts";
import { computesKeys, unkeyedTerm } from "../../engine/joining/terms.ts";
import { Joiners } from "../../engine/joining/unkeyed.ts";
import { scanIdsByTerm } from "../../store/records/term-index.ts";
import type { Batch } from "../batch/batch.ts";
import { Neighbourhood } from "../joining/neighbourhood.ts";

const MOST_CANDIDATES = 10;

/** The case of each of these people whose account may be one that has no key to be found by. */
export async function doubtsOverUnkeyed(
  batch: Batch,
  around: Neighbourhood,
  subjects: readonly Party[],
): Promise<Map<Party, Ambiguity>> {
  const { table, space, type } = batch;
  const doubts = new Map<Party, Ambiguity>();
  if (subjects.length === 0 || !space.provision || !computesKeys(space)) return doubts;
  const people = subjects.flatMap((party) => {
    const identity = around.identities.get(party.id);
    return identity ? [[party, identity] as const] : [];
  });

  let joiners: Joiners | undefined;
  for await (const anchors of scanIdsByTerm(table, unkeyedTerm(space), space.id)) {
    for (const { account, object } of await unclaimedAmong(batch, anchors)) {
      joiners ??= new Joiners(type, space, people);
      for (const { party, rule } of joiners.like(object)) {
        const known = doubts.get(party);
        if (account.apart?.includes(party.id) || (known && known.rule !== rule)) continue;
        const candidates = [...(known?.candidates ?? []), account].slice(0, MOST_CANDIDATES);
        doubts.set(party, { kind: "ambiguous", doubt: "unkeyed", rule, candidates });
      }
    }
  }
  // Their cases are to name them.
  const named = [...doubts.values()].flatMap(({ candidates }) => candidates.map(({ id }) => id));
  await around.load("object", [...new Set(named)]);
  return doubts;
}

/** Those that are nobody's, and that no other rule is about to give to anyone. */
async function unclaimedAmong(batch: Batch, anchors: readonly string[]) {
  const around = new Neighbourhood(batch);
  const parties = await around.load("object", anchors);
  const unlinked = parties.filter(({ linked, apart }) => !linked && apart !== "all");
  await around.surround("object", unlinked);
  return unlinked.flatMap((account) => {
    const object = around.objects.get(account.id);
    return object && match(account, around.lookUpAll).kind !== "link" ? { account, object } : [];
  });
}
