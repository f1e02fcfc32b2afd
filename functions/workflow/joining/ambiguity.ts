import type { Ambiguity, Doubt, Party } from "../../engine/joining/join.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import type { Candidate, Retry } from "../../model/inbox.ts";
import type { Batch } from "../batch/batch.ts";
import type { Neighbourhood } from "./neighbourhood.ts";

const NAMED_IN_SUMMARY = 3;

const EXPLANATIONS: Record<Doubt, string> = {
  several: "and only one can be right",
  contested: "which matches someone else as well",
  contradicted: "whose key under an earlier rule is different",
  linked: "which is linked already",
  unkeyed: "which looks like theirs and has a key that cannot be computed",
  twin: "so they may be one and the same",
};

const VERBS: Partial<Record<Doubt, string>> = { twin: "has the same key as", unkeyed: "may match" };

/** Puts an ambiguous join in the inbox, in words that say what a person has to decide. */
export function raiseAmbiguity(
  batch: Batch,
  around: Neighbourhood,
  subject: Party,
  { doubt, rule, candidates: parties }: Ambiguity,
  retry: Retry,
): void {
  const candidates = parties.map(
    (party): Candidate => ({
      id: party.id,
      side: party.side,
      label: labelFor(batch, around, party),
      unavailable: obstacleTo(batch, around, party, doubt),
    }),
  );
  const named = candidates.slice(0, NAMED_IN_SUMMARY).map((candidate) => candidate.label);
  if (named.length === 0 || named.length < candidates.length) named.push("others");
  const verb = VERBS[doubt] ?? "matches";
  const by = batch.space.join[rule]?.label;
  batch.cases.ambiguous(
    retry,
    `${labelFor(batch, around, subject)} ${verb} ${named.join(" and ")} by ${by}, ${EXPLANATIONS[doubt]}`,
    { side: subject.side, terms: subject.terms[rule] ?? [], candidates },
  );
}

export function labelFor({ space, type }: Batch, around: Neighbourhood, party: Party): string {
  const identity = party.side === "identity" ? around.identities.get(party.id) : undefined;
  if (identity) return labelOf(type, identity);
  return `${space.connector} ${nameOf(around.objects.get(party.id) ?? { anchor: party.id })}`;
}

function obstacleTo(batch: Batch, around: Neighbourhood, party: Party, doubt: Doubt) {
  if (doubt === "twin") return "it is another object of the same connector";
  if (!party.linked) return undefined;
  if (party.side === "identity") return `it has a link in ${batch.space.connector} already`;
  // A leaver's account may be handed to the same person, back under another key.
  const owner = around.owners.get(party.id);
  return owner && !owner.departed ? `it belongs to ${labelOf(batch.type, owner)}` : undefined;
}
