import type { Topology } from "../../config/topology.ts";
import { LANES } from "../../model/ids.ts";
import type { Identity } from "../../model/records.ts";
import { identityKey } from "../../store/records/identities.ts";
import type { Item } from "../../store/table.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { collect, START, stretchesOf } from "../paging.ts";
import { findIndexed } from "../search/find.ts";
import { sieveFor } from "../search/scan.ts";
import { asFound, matcherFor } from "../search.ts";
import type { SearchHit } from "../shapes/identities.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { Site } from "../site.ts";
import { textsOf } from "../texts.ts";

const RANGES = LANES.map((lane) => ({ partition: identityKey(lane).partition }));

export interface PeopleQuery {
  /** As `search` takes it. Without it, everyone. */
  readonly text?: string;
  readonly leavers?: boolean;
}

/** First those whom the index knows by the whole text, and then those who have it in any value. */
export async function browsePeople(
  site: Site,
  { text, leavers, after, limit }: PeopleQuery & Paging,
): Promise<Page<SearchHit>> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const matcher = text === undefined ? undefined : matcherFor(text);
  const mayMatch = matcher ? sieveFor([matcher.text]) : () => true;
  const isListed = ({ type, departed }: Identity) =>
    topology.types.has(type) && (leavers || !departed);
  const named = text === undefined ? [] : await findIndexed(table, topology, text);
  const exact = named.filter(isListed).slice(0, limit);

  async function pick(items: readonly Item[]) {
    return items
      .filter(({ value }) => mayMatch(value))
      .flatMap((item) => {
        const identity: Identity = JSON.parse(item.value);
        if (!isListed(identity) || exact.some(({ id }) => id === identity.id)) return [];
        const hit = hitOn(topology, identity, matcher);
        return !matcher || Object.keys(hit.matches).length > 0 ? [[item, hit] as const] : [];
      });
  }

  async function* stretches() {
    const found = exact.map((identity) => [START, hitOn(topology, identity, matcher)] as const);
    if (after === undefined && found.length > 0) yield { found, reached: START };
    yield* stretchesOf(table, RANGES, after, pick);
  }
  return collect(stretches(), limit);
}

function hitOn(
  topology: Topology,
  identity: Identity,
  matcher?: ReturnType<typeof matcherFor>,
): SearchHit {
  const type = topology.types.get(identity.type);
  const matches = (type && matcher?.matchesIn(type, identity)) ?? [];
  const texts = matches.map(([title, values]) => [title, textsOf({ values }).values]);
  return { ...asFound(topology, identity), matches: Object.fromEntries(texts) };
}
