import type { Space } from "../../config/topology.ts";
import { isSource, isTarget } from "../../engine/follow-up/consequences.ts";
import { type Census, pipelineId, type Way, wayOf } from "../../model/census.ts";
import { PASSES } from "../../model/work.ts";
import { getReadState, noticedAt } from "../../store/records/reads.ts";
import { getRun } from "../../store/records/runs.ts";
import { backlogsOf, sumOf } from "../runs/progress.ts";
import type { Pipeline } from "../shapes/overview.ts";
import type { Site } from "../site.ts";
import type { ConnectorStatus, Status } from "../status.ts";
import { counting } from "../texts.ts";

type Condition = Pick<Pipeline, "health" | "reason">;

export async function pipelinesOf(
  site: Site,
  status: Status,
  census: Census | undefined,
): Promise<Pipeline[]> {
  const { table } = site.home;
  const backlogs = await backlogsOf(site);

  async function pipelineOf(space: Space, direction: Way): Promise<Pipeline> {
    const { connector, type } = space;
    const id = pipelineId(space.id, direction);
    const known = status.connectors[connector];
    const pending = backlogs.filter(
      ({ step, subject, size }) => subject === space.id && wayOf(step) === direction && size > 0,
    );
    const oldest =
      pending.length > 0
        ? await getRun(table, Math.min(...pending.map(({ epoch }) => epoch)))
        : undefined;
    // The size of a sweep only paces its batches, and is thousands even for an empty space.
    const tasks = sumOf(pending.map(({ step, pages, size }) => (PASSES.has(step) ? pages : size)));
    const isImport = direction === "import";
    const noticed = isImport ? noticedAt(await getReadState(table, connector)) : undefined;
    const now = Date.now();
    const openItems = census?.items[id] ?? 0;
    const waiting = isImport ? undefined : status.lastRun?.report?.connectors[connector]?.waiting;
    return {
      id,
      direction,
      space: space.id,
      connector,
      type,
      ...conditionOf(known, openItems, waiting),
      lagSeconds: (now - Math.min(now, noticed ?? now, oldest?.since ?? now)) / 1000,
      queueDepth: tasks + (isImport ? (known?.queuedMessages ?? 0) : 0),
      openItems,
    };
  }

  const spaces = site.topology.connectors.flatMap((plan) => plan.spaces);
  return Promise.all(spaces.flatMap((space) => waysOf(space).map((way) => pipelineOf(space, way))));
}

export function conditionOf(
  known: ConnectorStatus | undefined,
  openItems: number,
  waiting?: string,
): Condition {
  if (known?.paused) return { health: "paused", reason: "The connector is paused." };
  if (known?.error) return { health: "failed", reason: known.error };
  if (!known?.polledAt) return { health: "unknown", reason: "It has not been read yet." };
  if (openItems > 0)
    return { health: "attention", reason: `${counting(openItems, "item")} in the inbox.` };
  return waiting ? { health: "attention", reason: waiting } : { health: "ok" };
}

function waysOf(space: Space): Way[] {
  if (!isTarget(space) && !space.provision) return ["import"];
  return isSource(space) ? ["import", "export"] : ["export"];
}
