import { connectorOf } from "../../model/ids.ts";
import { type RunRecord, WORK_PHASES, type WorkPhase } from "../../model/run.ts";
import { pausedConnectors } from "../../store/records/connectors.ts";
import { headwayOf } from "../../store/records/headway.ts";
import { backlogOf, listName, listsWithWork } from "../../store/records/work.ts";
import { includesPhase } from "../../workflow/run/request.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { PHASES, type Turn, turnsOf } from "../../workflow/schedule.ts";
import type { PhaseProgress } from "../shapes/runs.ts";
import type { Site } from "../site.ts";

/** How far a run has come, from the state alone, and so whoever started it and wherever it runs. */
export async function phasesOf(
  site: Site,
  { epoch, request }: RunRecord,
): Promise<PhaseProgress[]> {
  const [backlogs, headway, paused] = await Promise.all([
    backlogsOf(site),
    headwayOf(site.home.table, epoch),
    pausedConnectors(site.home.table),
  ]);
  const leftOut = site.topology.connectors
    .map(({ name }) => name)
    .filter((name) => paused.includes(name) || request.connectors?.includes(name) === false);
  const open = backlogs.filter(
    ({ step, subject }) =>
      includesPhase(request, PHASES[step]) && !leftOut.includes(connectorOf(subject)),
  );
  // The first list may be that of a connector which has failed, so a job's own word counts for more.
  const [latest] = headway.toSorted((one, other) => other.tick - one.tick);
  const current =
    open.find(({ step, subject }) => step === latest?.step && subject === latest.subject) ??
    open[0];

  return WORK_PHASES.map((phase) => {
    const isIn = ({ step }: Turn) => PHASES[step] === phase;
    const done = sumOf(headway.filter(isIn).map((job) => job.done));
    const left = sumOf(
      open
        .filter(isIn)
        .filter(({ step }) => step !== "poll")
        .map(({ size }) => size),
    );
    if (!includesPhase(request, phase)) return { phase, state: "skipped", done, left };
    if (current && isIn(current))
      return { phase, state: "running", subject: current.subject, done, left };
    const isBehind = current ? comesBefore(phase, PHASES[current.step]) : headway.length > 0;
    return { phase, state: isBehind && left === 0 ? "done" : "waiting", done, left };
  });
}

/** Each list that has work, in the order in which a run takes them. */
export async function backlogsOf({ home: { table }, topology }: Site) {
  const lists = await listsWithWork(table);
  const turns = turnsOf(await topologyInForce(table, topology)).filter(({ step, subject }) =>
    lists.has(listName(step, subject)),
  );
  return Promise.all(
    turns.map(async (turn) => ({
      ...turn,
      ...(await backlogOf(table, listName(turn.step, turn.subject))),
    })),
  );
}

function comesBefore(one: WorkPhase, other: WorkPhase): boolean {
  return WORK_PHASES.indexOf(one) < WORK_PHASES.indexOf(other);
}

export function sumOf(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0);
}
