import type { ConnectorPlan } from "../../config/topology.ts";
import { Connections } from "../../connectors/connections.ts";
import { isTarget } from "../../engine/follow-up/consequences.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Findings } from "../../model/findings.ts";
import { type Activity, listActivity, WINDOW_MS } from "../../store/records/activity.ts";
import { getHealth, pausedConnectors } from "../../store/records/connectors.ts";
import { getConsents } from "../../store/records/consents.ts";
import { watchReadState } from "../../store/records/reads.ts";
import { RECENT_MS } from "../../store/records/recent.ts";
import {
  getLastVerification,
  type LastVerification,
  putInSyncAt,
  putLastVerification,
} from "../../store/records/verification.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { inboundViews } from "../../workflow/references/inbound.ts";
import { outboundViews } from "../../workflow/references/outbound.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import type { Site } from "../site.ts";
import { closeFindings, openFindings, Rows } from "../tasks/findings.ts";
import { type Branch, Branches } from "./branches.ts";
import { type Drift, driftIn } from "./drift.ts";
import { InFlight, type Suspect } from "./in-flight.ts";
import { isUnstaged, type Sighted, sightEverything, sightRecent } from "./sightings.ts";
import { driftRow } from "./stored-report.ts";

const SUSPECTS_AT_ONCE = 10_000;
const PATIENCE_MS = 2 * 60_000;
const MOST_ATTEMPTS = 10;
const HOUR_MS = 60 * 60_000;

export interface VerifyOptions {
  /** Looks only at what has changed in so many of the last seconds. */
  readonly withinSeconds?: number;
  readonly signal?: AbortSignal;
  /** Where its report goes, if it was asked for in the console. */
  readonly task?: Findings;
}

export interface Verdict {
  readonly status: LastVerification["status"];
  /** Apart from the drift, the systems agreed at this time. */
  readonly asOf: string;
  readonly drifted: number;
  readonly connectors: Record<string, ConnectorVerdict>;
  /** What runs saw and wrote, in windows of five minutes. */
  readonly windows: readonly { from: string; connectors: Activity["connectors"] }[];
}

export interface ConnectorVerdict {
  checked: number;
  drifted: number;
  /** Differences that a run is dealing with, or will find by itself. */
  inFlight: number;
  branches: Branch[];
  paused?: true;
  error?: string;
}

/** Reads the systems afresh and compares them with the state. It holds no lease, so runs go on. */
export class Verification {
  readonly #site: Site;
  readonly #options: VerifyOptions;
  readonly #startedAt = Date.now();
  readonly #connectors: Record<string, ConnectorVerdict> = {};
  readonly #rows = new Rows();
  #verdict?: Promise<Verdict>;

  constructor(site: Site, options: VerifyOptions = {}) {
    if ((options.withinSeconds ?? 0) * 1000 > RECENT_MS) {
      throw new RejoinError("Recent changes are known for 24 hours. Verify everything instead.");
    }
    this.#site = site;
    this.#options = options;
  }

  async *drift(): AsyncGenerator<Drift> {
    for await (const drift of this.#driftOfAll()) {
      this.#rows.add(() => driftRow(drift));
      yield drift;
    }
  }

  async *#driftOfAll(): AsyncGenerator<Drift> {
    const { home } = this.#site;
    const site = { home, topology: await topologyInForce(home.table, this.#site.topology) };
    const paused = await pausedConnectors(home.table);
    for (const plan of site.topology.connectors) {
      const verdict: ConnectorVerdict = { checked: 0, drifted: 0, inFlight: 0, branches: [] };
      this.#connectors[plan.name] = verdict;
      const connections = new Connections();
      try {
        if (paused.includes(plan.name)) verdict.paused = true;
        else yield* this.#driftOf(site, plan, connections, verdict);
      } catch (error) {
        if (!(error instanceof RejoinError)) throw error;
        verdict.error = error.message;
      } finally {
        await connections.close();
      }
    }
  }

  /** Verifies, and keeps only the counts. */
  async count(): Promise<Verdict> {
    for await (const _drift of this.drift());
    return this.conclude();
  }

  /** To be called once `drift` has ended. That of a whole verification is stored. */
  conclude(): Promise<Verdict> {
    this.#verdict ??= this.#sumUp().then((verdict) => this.#store(verdict));
    return this.#verdict;
  }

  async #store(verdict: Verdict): Promise<Verdict> {
    const { withinSeconds, task } = this.#options;
    if (withinSeconds !== undefined) return verdict;
    const { table } = this.#site.home;
    const findings =
      task ?? (await openFindings(table, { kind: "verification", startedAt: this.#startedAt }));
    const { status, asOf, drifted } = verdict;
    // A branch is named by its DN, which may hold a person's values.
    const connectors = Object.entries(verdict.connectors).map(
      ([name, { branches, ...counts }]) => ({ name, ...counts }),
    );
    await closeFindings(table, findings, this.#rows, {
      verdict: { status, asOf, drifted, connectors },
    });
    if (status === "in sync") await putInSyncAt(table, asOf);
    return verdict;
  }

  async #sumUp(): Promise<Verdict> {
    const { table } = this.#site.home;
    const { withinSeconds } = this.#options;
    const verdicts = Object.entries(this.#connectors);
    const drifted = verdicts.reduce((sum, [, verdict]) => sum + verdict.drifted, 0);
    const status = verdicts.some(([, { error }]) => error)
      ? "failed"
      : drifted > 0
        ? "drift"
        : "in sync";
    if (withinSeconds === undefined) {
      // What could not be read may have drifted as much as it had before.
      const earlier = status === "failed" ? await getLastVerification(table) : undefined;
      const known = Math.max(drifted, earlier?.drifted ?? 0);
      await putLastVerification(table, { at: this.#startedAt, status, drifted: known });
    }

    const behind = verdicts
      .filter(([, { inFlight, paused }]) => inFlight > 0 || paused)
      .map(([name]) => name);
    const health = await getHealth(table, behind);
    const asOf = Math.min(
      this.#startedAt,
      ...behind.map((name) => health.get(name)?.polledAt ?? 0),
    );
    const from = this.#startedAt - (withinSeconds === undefined ? HOUR_MS : withinSeconds * 1000);
    const windows = (await listActivity(table))
      .filter((window) => window.from + WINDOW_MS > from)
      .map((window) => ({
        from: new Date(window.from).toISOString(),
        connectors: window.connectors,
      }));
    return {
      status,
      asOf: new Date(asOf).toISOString(),
      drifted,
      connectors: this.#connectors,
      windows,
    };
  }

  async *#driftOf(
    site: Site,
    plan: ConnectorPlan,
    connections: Connections,
    verdict: ConnectorVerdict,
  ) {
    const { home } = site;
    const { withinSeconds, signal } = this.#options;
    const connector = await connections.connect(plan);
    const inFlight = await InFlight.open(home, plan, connector);
    const touched = async () => (await inFlight.search())?.touched;
    const sighted =
      withinSeconds === undefined
        ? sightEverything(home.table, plan, connector)
        : sightRecent(home.table, plan, connector, {
            time: this.#startedAt - withinSeconds * 1000,
            touched,
          });

    const branches = new Branches();
    const suspects: Suspect[] = [];
    async function confirmed(): Promise<Drift[]> {
      const count = suspects.length;
      const real = await inFlight.confirm(suspects.splice(0), PATIENCE_MS);
      verdict.drifted += real.length;
      verdict.inFlight += count - real.length;
      if (real.some(({ sighting }) => isUnstaged(sighting))) await askForFullRead(site, plan);
      return real.map(({ drift }) => drift);
    }
    for await (const page of sighted) {
      signal?.throwIfAborted();
      for (const sighting of page.sightings) branches.add(page.space, sighting);
      verdict.checked += page.sightings.length;
      for (const suspect of await suspectsIn(site, page)) suspects.push(suspect);
      if (suspects.length >= SUSPECTS_AT_ONCE) yield* await confirmed();
    }
    yield* await confirmed();
    if (withinSeconds === undefined) verdict.branches = branches.list();
  }
}

async function suspectsIn(
  { topology, home }: Site,
  { space, sightings }: Sighted,
): Promise<Suspect[]> {
  const type = typeNamed(topology, space.type);
  const place = { table: home.table, topology, space, type, asOf: Date.now() };
  const accounts = sightings.flatMap(({ entry: object, staged, identity }) =>
    object && identity && isTarget(space)
      ? { identity, values: valuesOf(type, identity), object: { ...staged, ...object } }
      : [],
  );
  const ids = sightings.flatMap(({ identity }) => identity?.id ?? []);
  const lens = {
    ...place,
    consents: await getConsents(home.table, space.id, "outbound", ids),
    inbound: await inboundViews(place, accounts),
    outbound: await outboundViews(place, accounts),
  };
  return sightings.flatMap((sighting) => {
    const drift = driftIn(lens, sighting);
    return drift ? { space, sighting, drift } : [];
  });
}

/** The next run repairs drift only if it sees it, and its change search may not. */
async function askForFullRead({ home }: Site, { name }: ConnectorPlan): Promise<void> {
  const distrust = "A verification found differences that no run had seen.";
  // The checkpoint stays, so that a second verification still tells this drift from new changes.
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const { state, replace } = await watchReadState(home.table, name);
    if (await replace({ ...state, distrust })) return;
  }
}
