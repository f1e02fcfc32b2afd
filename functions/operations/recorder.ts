import type { ConnectorPlan, Space } from "../config/topology.ts";
import type { Connector } from "../connectors/contract.ts";
import type { Change, Outcome } from "../model/change.ts";
import type { StagedObject } from "../model/records.ts";
import { getById, put, scan } from "../store/records/json.ts";
import { getObjects } from "../store/records/objects.ts";
import type { Table } from "../store/table.ts";

/** An object that a plan would write to, as it was before the first write. */
export interface Touched {
  readonly anchor: string;
  readonly before?: StagedObject;
}

/** Stands in for the writers of a plan: it notes what each write would touch, and calls it done. */
export class Recorder {
  readonly #table: Table;
  readonly #written = new Set<string>();
  #created = 0;

  constructor(table: Table) {
    this.#table = table;
  }

  inPlaceOf(connector: Connector, plan: ConnectorPlan): Connector {
    const spaces = new Map(plan.spaces.map((space) => [space.objectType, space]));
    return {
      check: () => connector.check(),
      read: () => connector.read(),
      changes: connector.changes,
      // The system would contradict what the plan takes to be written.
      fetch: async (type, marks) =>
        this.#written.has(plan.name) ? [] : ((await connector.fetch?.(type, marks)) ?? []),
      write: async (type, changes) => {
        this.#written.add(plan.name);
        const space = spaces.get(type);
        return space ? this.#record(space, changes) : [];
      },
      close: () => connector.close(),
    };
  }

  touchedIn(space: Space) {
    return scan<Touched>(this.#table, { partition: partitionOf(space) });
  }

  async #record(space: Space, changes: readonly Change[]): Promise<Outcome[]> {
    const keyOf = (anchor: string) => ({ partition: partitionOf(space), sort: anchor });
    const anchors = changes.map((change) => this.#anchorOf(space, change));
    const known = await getById<Touched>(this.#table, anchors, keyOf);
    const objects = await getObjects(this.#table, space.id, anchors);
    await this.#table.write(
      anchors
        .filter((anchor) => !known.has(anchor))
        .map((anchor) => put(keyOf(anchor), { anchor, before: objects.get(anchor) })),
    );
    return anchors.map((anchor) => ({ status: "done", anchor }));
  }

  #anchorOf(space: Space, change: Change): string {
    if (change.type !== "add") return change.anchor;
    const exported = change.set[space.anchor ?? ""]?.[0];
    return exported ?? `planned-${String(++this.#created).padStart(10, "0")}`;
  }
}

function partitionOf(space: Space): string {
  return `planned#${space.id}`;
}
