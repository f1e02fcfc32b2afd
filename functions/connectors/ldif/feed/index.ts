import type { LdifSettings } from "../../../config/kinds/ldif.ts";
import type { ConnectorPlan } from "../../../config/topology.ts";
import { RejoinError } from "../../../model/errors.ts";
import type { Connector, Mark, Sweep } from "../../contract.ts";
import { describePages, entriesMarked } from "../../file/pages.ts";
import type { Scope } from "../scope.ts";
import { FeedSearch } from "./search.ts";

/** A file of change records that grows, perhaps on top of a snapshot. It is only read. */
export function feedConnector(
  plan: ConnectorPlan<LdifSettings>,
  scopes: readonly Scope[],
): Connector {
  const { settings } = plan;
  const search = new FeedSearch(plan, scopes);
  const read = (last?: string) => search.read(last);
  const fetch = (type: string, marks: readonly Mark[]) => entriesMarked(read(), type, marks);
  const sweep: Sweep = {
    fetch,
    async *list() {
      for await (const { type, entries, rejects } of read()) {
        yield { type, rejects, marks: entries.map(({ anchor, dn }) => ({ anchor, dn })) };
      }
    },
  };
  return {
    check: () => describePages(read(), settings.path),
    read,
    fetch,
    changes: {
      checkpoint: () => search.checkpoint(),
      since: (checkpoint, onPage) => search.since(checkpoint, onPage),
      sweep,
    },
    async write() {
      throw new RejoinError(`${settings.path} is a feed, which is only read.`);
    },
    async close() {},
  };
}
