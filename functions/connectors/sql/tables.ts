import type { SqlSettings } from "../../config/kinds/sql.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { Database } from "./database.ts";
import { type Child, type Layout, layOut } from "./layout.ts";
import type { Session } from "./session.ts";

/** A connector that lives long sees a changed column type after this. */
const FRESH_MS = 60_000;

/** The tables of one connector, as its database describes them. */
export class Tables {
  readonly plan: ConnectorPlan<SqlSettings>;
  readonly database: Database;
  #known?: { readonly layouts: readonly Layout[]; readonly at: number };

  constructor(plan: ConnectorPlan<SqlSettings>) {
    this.plan = plan;
    this.database = new Database(plan.settings);
  }

  async layouts(): Promise<readonly Layout[]> {
    if (!this.#known || Date.now() - this.#known.at > FRESH_MS) {
      const layouts = await this.database.within("read", (session) => this.#describe(session));
      this.#known = { layouts, at: Date.now() };
    }
    return this.#known.layouts;
  }

  async layoutOf(type: string): Promise<Layout> {
    const layout = (await this.layouts()).find((candidate) => candidate.type === type);
    if (!layout) throw new RejoinError(`The connector has no objects of type ${type}.`);
    return layout;
  }

  /** Reads every type in one snapshot, so that no member is missing from the people beside it. */
  async *readEach<T>(read: (session: Session, layout: Layout) => AsyncIterable<T>) {
    const layouts = await this.layouts();
    yield* this.database.reading(async function* (session) {
      for (const layout of layouts) yield* read(session, layout);
    });
  }

  /** The exported child tables whose values can only be anchors of this type. */
  async referrersOf(type: string): Promise<Child[]> {
    const referrers = [];
    for (const { objectType, outbound } of this.plan.spaces) {
      const pointing = outbound.flows
        .filter(({ reference }) => !reference?.by && reference?.types.join() === type)
        .map(({ to }) => to);
      const { children } = await this.layoutOf(objectType);
      referrers.push(...children.filter(({ attribute }) => pointing.includes(attribute)));
    }
    return referrers;
  }

  async #describe(session: Session): Promise<Layout[]> {
    const layouts = [];
    for (const space of this.plan.spaces) {
      const settings = this.plan.settings.objects[space.objectType];
      if (settings) layouts.push(await layOut(session, space, settings));
    }
    return layouts;
  }
}
