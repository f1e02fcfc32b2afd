import type { ConnectorPlan, Space } from "../../config/topology.ts";
import { type Census, counted } from "../../model/census.ts";
import { connectorOf } from "../../model/ids.ts";
import type { Report } from "../../model/run.ts";
import { latestRuns } from "../../store/records/runs.ts";
import { getInSyncAt, getLastVerification } from "../../store/records/verification.ts";
import { lookThroughInbox } from "../inbox/entries.ts";
import { summaryOf } from "../runs/history.ts";
import { sumOf } from "../runs/progress.ts";
import type { ConnectorOverview, Overview, SpaceOverview } from "../shapes/overview.ts";
import type { Site } from "../site.ts";
import { countKinds, type Status, status } from "../status.ts";
import { needsOf } from "./needs.ts";
import { conditionOf, pipelinesOf } from "./pipelines.ts";
import { type Hours, seriesOf } from "./series.ts";

/** A larger inbox is not counted again, so answers show only after the next run. */
const MOST_ITEMS_COUNTED = 500;
const RUNS_LOOKED_BACK = 5;

const RUN_CONSEQUENCES = {
  delta:
    "This reads what has changed in every connector that is not paused, and brings every target into line. The brake and the approval rules apply.",
  full: "This reads everything afresh, evaluates every object again, and brings every target into line. The brake and the approval rules apply.",
};

export async function overview(site: Site, hours: Hours): Promise<Overview> {
  const {
    topology,
    home: { table },
  } = site;
  const runs = await latestRuns(table, RUNS_LOOKED_BACK);
  const census = runs[0]?.census;
  const now = await status(site, await openItems(site, runs.find(({ report }) => report)?.report));
  const verified = await getLastVerification(table);
  return {
    name: topology.name,
    status: now.status,
    lagSeconds: now.lagSeconds,
    connectors: topology.connectors.map((plan) => connectorOverview(plan, now, census)),
    metaverse: [...topology.types.keys()].map((type) => ({
      type,
      identities: counted(census, `census/identities/${type}`),
    })),
    pipelines: await pipelinesOf(site, now, census),
    countsAreExact:
      !now.lastRun ||
      (census !== undefined && !census.inDoubt && now.lastRun.status !== "interrupted"),
    lastRun: now.lastRun && summaryOf(now.lastRun),
    inSyncAt: await getInSyncAt(table),
    verified: verified && { ...verified, at: new Date(verified.at).toISOString() },
    inbox: now.inbox,
    openItems: now.openItems,
    needs: needsOf(site, now),
    series: await seriesOf(table, hours, Date.now()),
    runConsequences: RUN_CONSEQUENCES,
  };
}

export async function listSpaces({ topology, home }: Site): Promise<SpaceOverview[]> {
  const [last] = await latestRuns(home.table, 1);
  return topology.connectors.flatMap(({ spaces }) =>
    spaces.map((space) => spaceOverview(space, last?.census)),
  );
}

async function openItems(site: Site, last: Report | undefined): Promise<Report["inbox"]> {
  if (last && sumOf(Object.values(last.inbox)) > MOST_ITEMS_COUNTED) return last.inbox;
  const { items, next } = await lookThroughInbox(site, {}, { limit: MOST_ITEMS_COUNTED });
  return last && next !== undefined ? last.inbox : countKinds(items.map(({ shown }) => shown));
}

function connectorOverview(
  { name, settings, spaces: own }: ConnectorPlan,
  now: Status,
  census: Census | undefined,
): ConnectorOverview {
  const known = now.connectors[name];
  const paused = known?.paused ?? false;
  const spaces = own.map((space) => spaceOverview(space, census));
  const items = Object.entries(census?.items ?? {}).filter(([id]) => connectorOf(id) === name);
  return {
    name,
    kind: settings.kind,
    health: conditionOf(known, sumOf(items.map(([, count]) => count))).health,
    paused,
    consequence: paused
      ? `${name} is read and written again, and the next run does the work that has waited for it.`
      : `${name} is neither read nor written until it is resumed. Its work waits, and a run under way stops writing to it after its batch.`,
    polledAt: known?.polledAt,
    error: known?.error,
    objects: sumOf(spaces.map(({ objects }) => objects)),
    spaces,
  };
}

function spaceOverview(
  { id, connector, objectType, type }: Space,
  census: Census | undefined,
): SpaceOverview {
  const objects = counted(census, `census/objects/${id}`);
  const unlinked = Math.max(0, objects - counted(census, `census/linked/${id}`));
  return { id, connector, objectType, type, objects, unlinked };
}
