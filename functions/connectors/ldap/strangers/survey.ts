import { isWithin } from "../../../model/dn.ts";
import { or, present } from "../../../model/filter.ts";
import type { Probe } from "../../contract.ts";
import type { Session } from "../changes/mechanism.ts";
import { decodeFound } from "../entries.ts";
import { descriptionOf, type Scope } from "../scope.ts";
import { matchesIn, type Region, split, wholeRegion } from "./regions.ts";
import { Sieve } from "./sieve.ts";

/** Some regions, and the values that their strangers hold. */
interface Area {
  readonly regions: Region[];
  readonly values: Sieve;
}

/** The probes that are worth sending to some regions. */
export interface Lead {
  readonly regions: readonly Region[];
  readonly probes: readonly Probe[];
}

/** A survey lasts so many times as long as it took, which keeps surveys to 2% of a load. */
const LIFE_PER_COST = 50;

/** What one pass over the directory saw of the values that probes ask for. */
export class Survey {
  readonly keys: readonly string[];
  readonly #areas: readonly Area[];
  readonly #expiry: number;

  constructor(keys: readonly string[], areas: readonly Area[], costMs: number) {
    this.keys = keys;
    this.#areas = areas;
    this.#expiry = performance.now() + costMs * LIFE_PER_COST;
  }

  serves(keys: readonly string[]): boolean {
    return performance.now() < this.#expiry && keys.every((key) => this.keys.includes(key));
  }

  leadsFor(probes: readonly Probe[]): Lead[] {
    return this.#areas.map(({ regions, values }) => ({
      regions,
      probes: probes.filter((probe) =>
        Object.entries(probe).every(([key, value]) => values.mayHave(key, value)),
      ),
    }));
  }
}

export async function takeSurvey(
  session: Session,
  scope: Scope,
  keys: readonly string[],
): Promise<Survey> {
  const start = performance.now();
  const attributes = keys.map((key) => descriptionOf(scope, key));
  const hasAny = or(...attributes.map(present));
  // Kept apart, so that a namesake elsewhere sets off no search of a large `base`.
  const inside: Area = { regions: [], values: new Sieve() };
  const outside: Area = { regions: [], values: new Sieve() };
  for (const region of await split(session, scope.base, await wholeRegion(session, scope))) {
    const area = isWithin(region.dn, scope.base) ? inside : outside;
    for await (const page of matchesIn(session, scope, region, hasAny, attributes)) {
      if (page.length > 0 && area.regions.at(-1) !== region) area.regions.push(region);
      for (const bytes of page) {
        for (const [key, values] of Object.entries(decodeFound(bytes, scope).attributes)) {
          for (const value of values) area.values.add(key, value);
        }
      }
    }
  }
  const areas = [inside, outside].filter(({ regions }) => regions.length > 0);
  return new Survey(keys, areas, performance.now() - start);
}
