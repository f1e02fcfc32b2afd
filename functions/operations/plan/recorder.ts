import type { ConnectorPlan, Space, Topology } from "../../config/topology.ts";
import type { Connector } from "../../connectors/contract.ts";
import type { Step } from "../../engine/plan/net-change.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { Change, Outcome } from "../../model/change.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { accountsOf } from "../../workflow/batch/links.ts";
import type { Sent } from "../../workflow/export/record.ts";
import type { StandIn } from "../run.ts";
import { Trails } from "./trails.ts";

/** Stands in for the writers of a plan: it calls each write done, and notes what it would touch. */
export class Recorder implements StandIn {
  readonly #table: Table;
  readonly #topology: Topology;
  readonly #trails: Trails;
  readonly #written = new Set<string>();
  #created = 0;

  constructor(table: Table, topology: Topology) {
    this.#table = table;
    this.#topology = topology;
    this.#trails = new Trails(table);
  }

  inPlaceOf(connector: Connector, plan: ConnectorPlan): Connector {
    const spaces = new Map(plan.spaces.map((space) => [space.objectType, space]));
    return {
      check: () => connector.check(),
      read: (last) => connector.read(last),
      changes: connector.changes,
      // The system would contradict what the plan takes to be written.
      fetch: async (type, marks) =>
        this.#written.has(plan.name) ? [] : ((await connector.fetch?.(type, marks)) ?? []),
      // A plan has just read all that is in scope.
      lookUp: async (type, probes) =>
        (await connector.lookUp?.(type, probes))?.filter(({ standing }) => standing !== "unread") ??
        [],
      write: async (type, changes) => {
        this.#written.add(plan.name);
        const space = spaces.get(type);
        return space ? changes.map((change) => this.#outcomeOf(space, change)) : [];
      },
      close: () => connector.close(),
    };
  }

  readonly onWrites = async (
    space: Space,
    writes: readonly Sent[],
    outcomes: readonly Outcome[],
  ) => {
    const type = typeNamed(this.#topology, space.type);
    const steps = writes.flatMap(({ identity, intent: { change }, before }, index): Step[] => {
      const outcome = outcomes[index];
      if (outcome?.status !== "done") return [];
      const { anchor } = outcome;
      const values = valuesOf(type, identity);
      const isDeleted = change.type === "delete";
      return [{ anchor, dn: change.dn, identity: identity.id, isDeleted, before, values }];
    });
    await this.#trails.extend(space, steps);
  };

  /** In order of name, each with the account as the plan leaves it. */
  async *touchedIn(space: Space) {
    for await (const trails of this.#trails.inOrder(space)) {
      const anchors = trails.map(({ anchor }) => anchor);
      const objects = await getObjects(this.#table, space.id, anchors);
      // An anchor that is a DN changes when a container above it moves.
      const lost = trails
        .filter(({ anchor }) => !objects.has(anchor))
        .map(({ identity }) => identity);
      const moved = await accountsOf(
        this.#table,
        space,
        (await getIdentities(this.#table, lost)).values(),
      );
      yield trails.map((trail) => {
        const object = objects.get(trail.anchor) ?? moved.get(trail.identity);
        // In a file, the anchor of a deleted account may have gone to another.
        return { trail, after: trail.isDeleted ? undefined : object };
      });
    }
  }

  #outcomeOf(space: Space, change: Change): Outcome {
    const known = change.type === "add" ? change.set[space.anchor ?? ""]?.[0] : change.anchor;
    const anchor = known ?? `planned-${String(++this.#created).padStart(10, "0")}`;
    return { status: "done", anchor };
  }
}
