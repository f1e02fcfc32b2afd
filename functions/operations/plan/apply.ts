import { randomBytes } from "node:crypto";
import { connectorOf } from "../../model/ids.ts";
import type { Refusal, StoredChange } from "../../model/plan.ts";
import type { Report, RunRequest } from "../../model/run.ts";
import { getManifest } from "../../store/records/manifest.ts";
import {
  getPlanHead,
  type PlanHead,
  putPlanHead,
  putSavedChanges,
  removePlan,
  scanRefusals,
} from "../../store/records/plans.ts";
import type { Site } from "../site.ts";
import { readPlan } from "./read.ts";

const CHANGES_AT_ONCE = 250;

export type ShownRefusal = Omit<Refusal, "space"> & { readonly connector: string };

/** What came of a plan. The list can be long, so it is read as it is used, until `close`. */
export interface AppliedPlan {
  readonly report: Report;
  refused(): AsyncIterable<ShownRefusal>;
  close(): Promise<void>;
}

/** Stores a saved plan, and has `start` make a run under it: in this process, or on a stack. */
export async function applyPlan(
  site: Site,
  file: string,
  actor: string,
  start: (request: RunRequest) => Promise<Report>,
): Promise<AppliedPlan> {
  const { table, presence } = site.home;
  // State from a later release is refused before anything is written to it.
  await getManifest(table);
  const id = randomBytes(8).toString("hex");
  const head = { id, by: actor, storedAt: Date.now(), process: presence?.id };
  await putPlanHead(table, head);
  async function* refused() {
    for await (const refusals of scanRefusals(table, id)) {
      for (const { space, ...rest } of refusals) yield { connector: connectorOf(space), ...rest };
    }
  }
  try {
    const report = await start(await store(site, head, file));
    return { report, refused, close: () => removePlan(table, id) };
  } catch (error) {
    // A run that has taken the plan up may be going on without us. Runs remove what is left.
    const stored = await getPlanHead(table, id);
    if (stored?.run === undefined) await removePlan(table, id);
    throw error;
  }
}

async function store({ topology, home }: Site, head: PlanHead, file: string): Promise<RunRequest> {
  const waiting: StoredChange[] = [];
  let count = 0;
  const changes = new Map<string, number>();
  const { digest, mode, provision, connectors } = await readPlan(file, topology, async (change) => {
    changes.set(change.space, (changes.get(change.space) ?? 0) + 1);
    waiting.push({ ...change, id: `${change.identity}#${count++}` });
    if (waiting.length >= CHANGES_AT_ONCE)
      await putSavedChanges(home.table, head.id, waiting.splice(0));
  });
  await putSavedChanges(home.table, head.id, waiting);
  const contents = { digest, topology: topology.digest, changes: Object.fromEntries(changes) };
  await putPlanHead(home.table, { ...head, contents });
  return { mode, provision, connectors, plan: head.id };
}
