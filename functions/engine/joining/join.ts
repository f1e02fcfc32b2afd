import type { Side } from "../../model/records.ts";

/** An object or an identity, as the join rules of one space see it. */
export interface Party {
  readonly side: Side;
  readonly id: string;
  /** Its terms under each rule, in the order of the rules. */
  readonly terms: readonly (readonly string[])[];
  /** It already has a link in this connector, to something that is still there. */
  readonly linked: boolean;
  /** The identities that, by a person's ruling, no rule may give this object to. */
  readonly apart?: readonly string[] | "all";
}

export interface Holders {
  readonly parties: readonly Party[];
  /** So many share the term that not all were loaded. */
  readonly crowded: boolean;
}

/** Those on one side who have a term under a rule. */
export type LookUp = (side: Side, rule: number, term: string) => Holders;

export type Doubt =
  /** More than one candidate. */
  | "several"
  /** The candidate matches someone else as well, or better. */
  | "contested"
  /** The candidate's key under an earlier rule differs from ours. */
  | "contradicted"
  | "linked"
  /** The candidate's key cannot be computed, and in other ways it is like ours. */
  | "unkeyed"
  /** Another object of the same connector has the same key. */
  | "twin";

export interface Ambiguity {
  readonly kind: "ambiguous";
  readonly doubt: Doubt;
  readonly rule: number;
  readonly candidates: readonly Party[];
}

export type Match =
  | { readonly kind: "none" }
  | { readonly kind: "link"; readonly rule: number; readonly partner: Party }
  | Ambiguity;

export function opposite(side: Side): Side {
  return side === "object" ? "identity" : "object";
}

/** Forward and reverse join in one: a link needs each side to be the other's single best match. */
export function match(subject: Party, lookUp: LookUp): Match {
  const best = bestFor(subject, opposite(subject.side), lookUp);
  if (!best || subject.apart === "all") return { kind: "none" };
  const { rule, parties: candidates } = best;
  const ambiguous = (doubt: Doubt): Match => ({ kind: "ambiguous", doubt, rule, candidates });

  const partner = soleIn(best);
  if (!partner) return ambiguous("several");
  if (partner.linked) return ambiguous("linked");
  const earlier = subject.terms.slice(0, rule);
  if (earlier.some((terms, index) => contradicts(terms, partner.terms[index] ?? []))) {
    return ambiguous("contradicted");
  }
  const partnersChoice = soleIn(bestFor(partner, subject.side, lookUp));
  return partnersChoice?.id === subject.id
    ? { kind: "link", rule, partner }
    : ambiguous("contested");
}

/** Two objects with one key may be one person entered twice, so neither is projected unasked. */
export function twinsOf(subject: Party, lookUp: LookUp): Ambiguity | undefined {
  const best = bestFor(subject, subject.side, lookUp);
  return best && { kind: "ambiguous", doubt: "twin", rule: best.rule, candidates: best.parties };
}

/** Both have a key, and not the same one. */
export function contradicts(ours: readonly string[], theirs: readonly string[]): boolean {
  return ours.length > 0 && theirs.length > 0 && !ours.some((term) => theirs.includes(term));
}

/** Everyone on the other side whom any rule finds, best or not. */
export function allMatching(subject: Party, lookUp: LookUp): Party[] {
  const side = opposite(subject.side);
  return subject.terms.flatMap((_, rule) => holdersUnder(rule, subject, side, lookUp).parties);
}

/** The first rule that finds anyone decides. */
function bestFor(subject: Party, side: Side, lookUp: LookUp) {
  for (let rule = 0; rule < subject.terms.length; rule++) {
    const { parties, crowded } = holdersUnder(rule, subject, side, lookUp);
    if (crowded || parties.length > 0) return { rule, parties, crowded };
  }
  return undefined;
}

function holdersUnder(rule: number, subject: Party, side: Side, lookUp: LookUp): Holders {
  const parties: Party[] = [];
  let crowded = false;
  for (const term of subject.terms[rule] ?? []) {
    const holders = lookUp(side, rule, term);
    crowded ||= holders.crowded;
    for (const party of holders.parties) {
      if (party === subject || isApart(subject, party) || isApart(party, subject)) continue;
      if (!parties.includes(party)) parties.push(party);
    }
  }
  return { parties, crowded };
}

function isApart({ apart }: Party, other: Party): boolean {
  return (
    apart !== undefined &&
    other.side === "identity" &&
    (apart === "all" || apart.includes(other.id))
  );
}

function soleIn(holders: Holders | undefined): Party | undefined {
  return holders?.parties.length === 1 && !holders.crowded ? holders.parties[0] : undefined;
}
