// A stranger is an entry that a scope does not read, though another of the connector may.
import pMap from "p-map";
import { and, equal, type Filter, not, or } from "../../../model/filter.ts";
import type { Probe, Sighting } from "../../contract.ts";
import { holds } from "../../mirrors.ts";
import { areUsers } from "../accounts/stored-values.ts";
import { UNFINISHED } from "../accounts/unfinished.ts";
import { READS_IN_FLIGHT } from "../changes/fetch.ts";
import type { Session } from "../changes/mechanism.ts";
import { anchorOf, decodeFound, type Found } from "../entries.ts";
import { attributesOf, descriptionOf, type Scope } from "../scope.ts";
import { entryAt } from "../search.ts";
import { matchesIn, wholeRegion } from "./regions.ts";
import { type Lead, type Survey, takeSurvey } from "./survey.ts";

/** Up to so many probes are simply sent. Without an index, each is tested against every entry. */
const FEW_PROBES = 30;
const PROBES_PER_SEARCH = 500;

/** Finds the strangers that match probes. A large load costs one survey, and not one per batch. */
export class Strangers {
  readonly #surveys = new Map<string, Survey>();

  /** A poll may show that an account has left, and only a later survey can tell where to. */
  forget(): void {
    this.#surveys.clear();
  }

  async matching(session: Session, scope: Scope, probes: readonly Probe[]): Promise<Sighting[]> {
    if (probes.length === 0) return [];
    const found = new Map<string, Found>();
    for (const lead of await this.#leadsFor(session, scope, probes)) {
      for await (const entry of follow(session, scope, lead)) found.set(entry.dn, entry);
    }
    const sightings = await pMap(found.values(), (entry) => sight(session, scope, entry), {
      concurrency: READS_IN_FLIGHT,
    });
    return sightings.flat();
  }

  async #leadsFor(session: Session, scope: Scope, probes: readonly Probe[]): Promise<Lead[]> {
    if (probes.length <= FEW_PROBES) {
      return [{ regions: [await wholeRegion(session, scope)], probes }];
    }
    const last = this.#surveys.get(scope.type);
    const keys = [...new Set(probes.flatMap(Object.keys).concat(last?.keys ?? []))];
    const survey = last?.serves(keys) ? last : await takeSurvey(session, scope, keys);
    this.#surveys.set(scope.type, survey);
    return survey.leadsFor(probes);
  }
}

async function* follow(session: Session, scope: Scope, lead: Lead): AsyncGenerator<Found> {
  for (let start = 0; start < lead.probes.length; start += PROBES_PER_SEARCH) {
    const some = lead.probes.slice(start, start + PROBES_PER_SEARCH);
    const filter = or(...some.map((probe) => filterFor(probe, scope)));
    for (const region of lead.regions) {
      for await (const page of matchesIn(session, scope, region, filter, attributesOf(scope))) {
        yield* page.map((bytes) => decodeFound(bytes, scope));
      }
    }
  }
}

function filterFor(probe: Probe, scope: Scope): Filter {
  const tests = Object.entries(probe).map(([key, value]) => {
    const stored = scope.fields.find(key)?.readings.get(key)?.encode?.(value);
    return equal(descriptionOf(scope, key), stored ?? value);
  });
  return and(...tests);
}

/** Nothing if it turns out to be no stranger. Only the server can test a filter or a subclass. */
async function sight(session: Session, scope: Scope, found: Found): Promise<Sighting[]> {
  const { dn, attributes } = found;
  const matches = async (filter: Filter) =>
    (await entryAt(session.connection, { dn, filter, attributes: ["1.1"] })) !== undefined;
  // The next attempt to make an unfinished account deletes it.
  const ours = scope.firstPassword ? or(scope.filter, UNFINISHED) : scope.filter;
  if (holds(scope, dn) && (await matches(ours))) return [];
  const unread = session.scopes.filter((any) => holds(any, dn)).map(({ filter }) => not(filter));
  const standing = (await matches(and(sameKindAs(scope), ...unread))) ? "outside" : "other";
  return [{ anchor: anchorOf(found) ?? dn, dn, attributes, standing }];
}

/** In Active Directory a computer is of the class `user` too. */
function sameKindAs({ classes, classFilter, isActiveDirectory }: Scope): Filter {
  const isOfUsers = isActiveDirectory && areUsers(classes);
  return isOfUsers ? and(classFilter, not(equal("objectClass", "computer"))) : classFilter;
}
