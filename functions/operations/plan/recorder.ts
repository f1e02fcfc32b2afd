import type { ConnectorPlan, Space, Topology } from "../../config/topology.ts";
import type { Connector } from "../../connectors/contract.ts";
import { nameOf } from "../../engine/facts.ts";
import { extended, type Trail } from "../../engine/plan-net-change.ts";
import { valuesOf } from "../../engine/precedence.ts";
import type { Change, Outcome } from "../../model/change.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getById, put, scan } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Key, Table, Write } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch.ts";
import type { Sent } from "../../workflow/export/record.ts";
import { accountsOf } from "../../workflow/links.ts";
import type { StandIn } from "../run.ts";

/** So much of a name decides its place in the list, and fits in a key. */
const SORTED_CHARACTERS = 200;

/** Stands in for the writers of a plan: it calls each write done, and notes what it would touch. */
export class Recorder implements StandIn {
  readonly #table: Table;
  readonly #topology: Topology;
  readonly #written = new Set<string>();
  #created = 0;

  constructor(table: Table, topology: Topology) {
    this.#table = table;
    this.#topology = topology;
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
    const trails = await this.#trailsOf(
      space,
      writes.map(({ identity }) => identity.id),
    );
    const records = writes.flatMap(({ identity, intent, before }, index): Write[] => {
      const outcome = outcomes[index];
      if (outcome?.status !== "done") return [];
      const { id } = identity;
      const { anchor } = outcome;
      const known = trails.get(id);
      const step = { anchor, identity: id, before, values: valuesOf(type, identity) };
      const trail = put(trailKey(space, id), extended(space, known, step));
      const name = nameOf({ anchor, dn: intent.change.dn });
      return known ? [trail] : [trail, put(placeKey(space, name, id), id)];
    });
    await this.#table.write(records);
  };

  /** In order of name, each with the account as the plan leaves it. */
  async *touchedIn(space: Space) {
    for await (const ids of scan<string>(this.#table, { partition: `touched#${space.id}` })) {
      const trails = [...(await this.#trailsOf(space, ids)).values()];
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
        const isTheirs = (object?.identity ?? trail.identity) === trail.identity;
        return { trail, after: isTheirs ? object : undefined };
      });
    }
  }

  #trailsOf(space: Space, ids: readonly string[]) {
    return getById<Trail>(this.#table, ids, (id) => trailKey(space, id));
  }

  #outcomeOf(space: Space, change: Change): Outcome {
    const known = change.type === "add" ? change.set[space.anchor ?? ""]?.[0] : change.anchor;
    const anchor = known ?? `planned-${String(++this.#created).padStart(10, "0")}`;
    return { status: "done", anchor };
  }
}

function trailKey(space: Space, identity: string): Key {
  return { partition: `trails#${space.id}`, sort: identity };
}

function placeKey(space: Space, name: string, identity: string): Key {
  const start = name.slice(0, SORTED_CHARACTERS).replace(/[\p{Cc}\p{Cs}]/gu, "");
  return { partition: `touched#${space.id}`, sort: `${start.toLowerCase()} ${identity}` };
}
