import { cluesTo, type Likeness, likenessOf } from "./likeness.ts";
import type { Profile } from "./profile.ts";

export interface Person {
  readonly id: string;
  readonly profile: Profile;
  /** In the space of the accounts. Other things being equal, those who lack one come first. */
  readonly hasAccount: boolean;
}

/** Of those who share a clue, so many with an account are kept, and so many without. */
const KEPT = 6;
const SUGGESTED = 3;
const LEAST_SCORE = 0.2;

/**
 * Finds the likeliest owners of some accounts in one pass over everyone. A common clue keeps only
 * its first holders, so time grows with accounts plus people, and memory with accounts alone.
 */
export class Suspects<Suspect extends Person> {
  readonly #holders = new Map<string, { provided: Suspect[]; lacking: Suspect[] }>();

  constructor(accounts: Iterable<Profile>) {
    for (const account of accounts) {
      for (const clue of cluesTo(account)) this.#holders.set(clue, { provided: [], lacking: [] });
    }
  }

  consider(person: Suspect): void {
    for (const clue of cluesTo(person.profile)) {
      const holders = this.#holders.get(clue)?.[person.hasAccount ? "provided" : "lacking"];
      if (holders && holders.length < KEPT) holders.push(person);
    }
  }

  /** Best first. */
  for(account: Profile, ruledOut: readonly string[]): (Likeness & { person: Suspect })[] {
    const people = [...cluesTo(account)].flatMap((clue) =>
      Object.values(this.#holders.get(clue) ?? {}).flat(),
    );
    return [...new Set(people)]
      .filter(({ id }) => !ruledOut.includes(id))
      .map((person) => ({ person, ...likenessOf(account, person.profile) }))
      .filter(({ score }) => score >= LEAST_SCORE)
      .sort((a, b) => b.score - a.score || +a.person.hasAccount - +b.person.hasAccount)
      .slice(0, SUGGESTED);
  }
}
