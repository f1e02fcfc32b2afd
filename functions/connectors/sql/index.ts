import { sql } from "kysely";
import type { SqlSettings } from "../../config/kinds/sql.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Connector, Mark } from "../contract.ts";
import { changeSearch } from "./changes/index.ts";
import { stamped } from "./changes/sweep.ts";
import type { Layout } from "./layout.ts";
import { fetchEntries, readPages } from "./read.ts";
import type { Session } from "./session.ts";
import { Tables } from "./tables.ts";
import { Batch, requireWritable } from "./write/batch.ts";

export function sqlConnector(plan: ConnectorPlan<SqlSettings>): Connector {
  const tables = new Tables(plan);
  const { database } = tables;
  const isTracked = Object.values(plan.settings.objects).some(({ changes }) => changes);

  async function fetch(type: string, marks: readonly Mark[]) {
    const layout = await tables.layoutOf(type);
    const anchors = marks.map(({ anchor }) => anchor);
    const entries = await database.within("read", (session) =>
      fetchEntries(session, layout, anchors),
    );
    if (new Set(entries.map(({ anchor }) => anchor)).size < entries.length) {
      throw new RejoinError(`${layout.relation.label} has rows that share an anchor.`);
    }
    return isTracked ? entries.map(stamped) : entries;
  }

  const changes = isTracked ? changeSearch(tables, fetch) : undefined;

  return {
    async check() {
      const layouts = await tables.layouts();
      await changes?.checkpoint();
      return database.within("read", async (session) => {
        const findings = [];
        for (const layout of layouts) findings.push(await findingOn(session, layout));
        return `${session.label}: ${findings.join("; ")}`;
      });
    },

    async *read() {
      for await (const page of tables.readEach(readPages)) {
        yield isTracked ? { ...page, entries: page.entries.map(stamped) } : page;
      }
    },

    fetch,
    changes,

    async write(type, batch) {
      const layout = await tables.layoutOf(type);
      requireWritable(layout);
      return new Batch(database, { layout, referrers: await tables.referrersOf(type) }).write(
        batch,
      );
    },

    close: async () => database.close(),
  };
}

async function findingOn(session: Session, { type, relation, trail }: Layout): Promise<string> {
  const [counted] = await session.rows(sql`select count(*) from ${relation.source} t`);
  const mechanism = trail?.isLog ? "a change table" : (trail?.version.name ?? "scan");
  return `${counted?.[0]} of type ${type}, changes by ${mechanism}`;
}
