import type { IdentityType, Space } from "../../config/topology.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { NO_VALUES } from "../../model/values.ts";
import { valuesOf } from "../values/precedence.ts";
import type { Party } from "./join.ts";
import { cluesTo, likenessOf } from "./likeness.ts";
import { type Profile, profileOfIdentity, profileOfObject, withKeys } from "./profile.ts";
import { failingRules } from "./terms.ts";

// An account is unkeyed if its key under some join rule cannot be computed. That rule cannot say
// whose it is, so those who look like its owner get no new account until someone has said.

/** More than a family name in common, unless that is all the name that the account has. */
const LEAST_SCORE = { fullName: 0.35, oneName: 0.2 };

interface Joiner {
  readonly party: Party;
  readonly profile: Profile;
}

/** People who are about to get an account, by the clues that an existing one might share with them. */
export class Joiners {
  readonly #space: Space;
  readonly #byClue = new Map<string, Joiner[]>();

  constructor(type: IdentityType, space: Space, people: Iterable<readonly [Party, Identity]>) {
    this.#space = space;
    for (const [party, identity] of people) {
      const values = valuesOf(type, identity);
      const pairs = space.join.flatMap((rule) => rule.pairs);
      const keys = pairs.flatMap(({ metaverse }) => values[metaverse] ?? NO_VALUES);
      const joiner = { party, profile: withKeys(profileOfIdentity(type, identity), keys) };
      for (const clue of cluesTo(joiner.profile)) {
        const others = this.#byClue.get(clue);
        if (others) others.push(joiner);
        else this.#byClue.set(clue, [joiner]);
      }
    }
  }

  /** Those who look like the account's owner, each with a failing rule that might have found them. */
  like(account: StagedObject): { party: Party; rule: number }[] {
    const failing = failingRules(this.#space, account);
    const pairs = failing.flatMap((rule) => this.#space.join[rule]?.pairs ?? []);
    const inputs = pairs.flatMap(({ connector }) => connector.inputs);
    const unread = inputs.flatMap((name) => account.attributes[name] ?? NO_VALUES);
    const profile = withKeys(profileOfObject(this.#space, account), unread);
    const hasFullName = profile.names.some((words) => words.length > 1);
    const least = hasFullName ? LEAST_SCORE.fullName : LEAST_SCORE.oneName;

    const sharing = new Set([...cluesTo(profile)].flatMap((clue) => this.#byClue.get(clue) ?? []));
    return [...sharing].flatMap(({ party, profile: theirs }) => {
      const rule = failing.find((index) => party.terms[index]?.length);
      return rule !== undefined && likenessOf(profile, theirs).score >= least
        ? { party, rule }
        : [];
    });
  }
}
