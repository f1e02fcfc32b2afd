import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectorPlan, Space } from "../../config/topology.ts";
import type { Connector, Mark } from "../../connectors/contract.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Home } from "../../store/home.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { leaseHolder } from "../../store/records/lease.ts";
import { getObjects } from "../../store/records/objects.ts";
import { getReadState, type ReadState } from "../../store/records/reads.ts";
import { latestRuns } from "../../store/records/runs.ts";
import { hasCaughtUp } from "../../workflow/poll/change-search.ts";
import type { Drift, Sighting } from "./drift.ts";

export interface Suspect {
  readonly space: Space;
  readonly sighting: Sighting;
  readonly drift: Drift;
}

const LOOK_AGAIN_MS = 200;

/** Tells drift from a change that is still on its way, while runs go on. */
export class InFlight {
  readonly #home: Home;
  readonly #plan: ConnectorPlan;
  readonly #connector: Connector;
  readonly #state: ReadState;
  /** Runs from this one on may have written after the read began. */
  readonly #firstEpoch: number;

  /** To be opened before the read begins. */
  static async open(home: Home, plan: ConnectorPlan, connector: Connector): Promise<InFlight> {
    const state = await getReadState(home.table, plan.name);
    if (state.digest !== plan.readDigest) {
      throw new RejoinError(
        "No run has read it under the present topology, so there is nothing to compare it with.",
      );
    }
    // The checkpoint is past the changes that wait to be staged, so it would not account for them.
    const isBehind = state.owesSweep || !(await hasCaughtUp(home.table, plan, state));
    const [last] = await latestRuns(home.table, 1);
    const firstEpoch = (last?.epoch ?? 0) + (last?.report ? 1 : 0);
    return new InFlight(home, plan, connector, isBehind ? {} : state, firstEpoch);
  }

  private constructor(
    home: Home,
    plan: ConnectorPlan,
    connector: Connector,
    state: ReadState,
    firstEpoch: number,
  ) {
    this.#home = home;
    this.#plan = plan;
    this.#connector = connector;
    this.#state = state;
    this.#firstEpoch = firstEpoch;
  }

  /** The suspects that really are drift. It waits up to `patienceMs` for a run that is under way. */
  async confirm(suspects: readonly Suspect[], patienceMs: number): Promise<Suspect[]> {
    if (suspects.length === 0 || !(await this.#settle(patienceMs))) return [];
    const search = suspects.some(({ drift }) => drift.kind === "missed")
      ? await this.search()
      : undefined;
    const confirmed = [];
    for (const space of this.#plan.spaces) {
      const own = suspects.filter((suspect) => suspect.space === space);
      const hasMoved = await this.#movement(space, own);
      for (const suspect of own) {
        const isComing = suspect.drift.kind === "missed" && willBeSeen(suspect.sighting, search);
        if (!isComing && !hasMoved(suspect.sighting)) confirmed.push(suspect);
      }
    }
    return confirmed;
  }

  /** What the next poll would find. Nothing, if that cannot be told apart from the rest. */
  async search(): Promise<Search | undefined> {
    const { changes } = this.#connector;
    const { checkpoint, owesRollCall } = this.#state;
    if (!changes?.sweep || checkpoint === undefined) return undefined;
    const touched = new Map<string, Mark>();
    let hasNameless = false;
    const searched = await changes.since(checkpoint, async ({ entries, gone }) => {
      for (const { anchor, dn } of [...entries, ...gone]) {
        if (anchor === undefined) hasNameless = true;
        else touched.set(anchor, { anchor, dn });
      }
    });
    if (searched.checkpoint === undefined) return undefined;
    const sweeps = Boolean(hasNameless || owesRollCall || searched.sweep || searched.raced);
    return { touched, sweeps };
  }

  /** Waits until all work that was known when it was called has had its run. */
  async #settle(patienceMs: number): Promise<boolean> {
    const { table } = this.#home;
    const [before] = await latestRuns(table, 1);
    for (const end = Date.now() + patienceMs; Date.now() < end; await sleep(LOOK_AGAIN_MS)) {
      const ended = (await latestRuns(table, 2)).find((run) => run.report);
      if (ended && ended.epoch > (before?.epoch ?? 0)) return true;
      if ((await leaseHolder(this.#home, Date.now())) === undefined) return true;
    }
    return false;
  }

  /** Whether the state has moved on for a sighting, or was written to after the read began. */
  async #movement(space: Space, suspects: readonly Suspect[]) {
    const { table } = this.#home;
    const sightings = suspects.map(({ sighting }) => sighting);
    const objects = await getObjects(
      table,
      space.id,
      sightings.flatMap((one) => anchorIn(one) ?? []),
    );
    const identities = await getIdentities(
      table,
      sightings.flatMap(({ identity }) => identity?.id ?? []),
    );
    return (sighting: Sighting) => {
      const staged = objects.get(anchorIn(sighting) ?? "");
      const now = [staged, identities.get(sighting.identity?.id ?? "")];
      if (JSON.stringify(now) !== JSON.stringify([sighting.staged, sighting.identity])) return true;
      return (staged?.written?.epoch ?? 0) >= this.#firstEpoch;
    };
  }
}

interface Search {
  readonly touched: ReadonlyMap<string, Mark>;
  readonly sweeps: boolean;
}

function willBeSeen(sighting: Sighting, search: Search | undefined): boolean {
  if (!search || search.touched.has(anchorIn(sighting) ?? "")) return true;
  const { entry, staged } = sighting;
  return (
    search.sweeps && (!entry || !staged || entry.dn !== staged.dn || entry.stamp !== staged.stamp)
  );
}

function anchorIn({ entry, staged }: Sighting): string | undefined {
  return (entry ?? staged)?.anchor;
}
