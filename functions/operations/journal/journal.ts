import type { Topology } from "../../config/topology.ts";
import { connectorOf } from "../../model/ids.ts";
import type { JournalEntry } from "../../model/journal.ts";
import { entriesOf, type JournalQuery } from "../../store/records/journal.ts";
import { connectorNamed } from "../../workflow/batch/batch.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { soleIdentity } from "../search.ts";
import type { Site } from "../site.ts";
import { type ShownEntry, showEntries } from "./entries.ts";

export interface JournalFilter extends JournalQuery {
  /** Any query that names one identity. */
  readonly identity?: string;
  readonly connector?: string;
  readonly kinds?: readonly JournalEntry["kind"][];
}

const ENTRIES_AT_ONCE = 500;

/** The entries that meet every filter, oldest first. */
export async function* readJournal(
  site: Site,
  filter: JournalFilter = {},
  { brief = false, now = Date.now() } = {},
): AsyncGenerator<ShownEntry> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  const { connector, kinds } = filter;
  if (connector !== undefined && !topology.spaces.some((space) => space.connector === connector)) {
    connectorNamed(topology, connector);
  }
  const query = {
    run: filter.run,
    since: Math.max(filter.since ?? 0, keptSince(topology, now)),
    identity:
      filter.identity === undefined ? undefined : (await soleIdentity(site, filter.identity)).id,
  };
  const isWanted = (entry: JournalEntry) =>
    (kinds?.includes(entry.kind) ?? true) &&
    (connector === undefined || connectorsIn(entry).includes(connector));

  const waiting: JournalEntry[] = [];
  for await (const entries of entriesOf(table, query)) {
    waiting.push(...entries.filter(isWanted));
    if (waiting.length < ENTRIES_AT_ONCE) continue;
    yield* await showEntries(table, topology, waiting.splice(0), brief);
  }
  yield* await showEntries(table, topology, waiting, brief);
}

/** What is older is never shown, although it may be a day until a run removes it. */
export function keptSince({ journalSeconds }: Topology, now: number): number {
  return Math.max(0, now - journalSeconds * 1000);
}

export function connectorsIn(entry: JournalEntry): string[] {
  const origins = entry.kind === "values" ? Object.values(entry.origins) : [];
  const owner = entry.kind === "owner" ? entry.owner : undefined;
  const places = [entry.space, owner, ...origins.flatMap(({ before, after }) => [before, after])];
  return places.flatMap((place) => (place === undefined ? [] : connectorOf(place)));
}
