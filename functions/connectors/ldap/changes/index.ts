import { and } from "../../../model/filter.ts";
import type { ChangePage, ChangeSearch, Searched, Sweep } from "../../contract.ts";
import { backLinkLimits } from "../back-links.ts";
import type { Link, Links } from "../link.ts";
import { readScope } from "../read.ts";
import { seal, unseal } from "./checkpoint.ts";
import { fetchMarked } from "./fetch.ts";
import { type History, MOST_OBJECTS, Netting } from "./netting.ts";
import { movedParents } from "./parents.ts";
import { ScopeChanges } from "./scope-changes.ts";

type OnPage = (page: ChangePage) => Promise<void>;

const NEEDS_SWEEP = "Some objects may have left the scope without being named.";

export function changeSearch(links: Links): ChangeSearch {
  return {
    checkpoint: () =>
      links.inTurn(async (link) => {
        const { name, tracker } = await link.choice();
        if (!tracker) return undefined;
        const mark = await tracker.mark();
        links.readNextFrom(link);
        return seal({ mechanism: name, identity: tracker.identity, mark });
      }),
    since: (checkpoint, onPage) => links.inTurn((link) => since(link, checkpoint, onPage)),
    sweep: sweepOver(links),
  };
}

async function since(link: Link, checkpoint: string, onPage: OnPage): Promise<Searched> {
  const { name, tracker } = await link.choice();
  const distrusted = (cause: string) => ({
    distrust: `The checkpoint cannot be trusted at ${link.connection.url}: ${cause}.`,
  });
  if (!tracker) return distrusted("the server tracks no changes now");
  const here = { mechanism: name, identity: tracker.identity };
  const opened = unseal(checkpoint, here);
  if ("distrust" in opened) return distrusted(opened.distrust);

  const netting = new Netting();
  const followed = await tracker.since(opened.mark, netting.add);
  if ("distrust" in followed) return distrusted(followed.distrust);
  if (netting.isFull) return distrusted(`${MOST_OBJECTS} or more entries have changed since`);

  const needsSweep = await tell(link, netting.finish(), onPage);
  const unlogged = backLinkLimits(link);
  const limits = [...(followed.limits ?? []), ...unlogged, ...(needsSweep ? [NEEDS_SWEEP] : [])];
  return {
    checkpoint: seal({ ...here, mark: followed.mark }),
    sweep: needsSweep ? "now" : (followed.sweep ?? (unlogged.length > 0 ? "regularly" : undefined)),
    raced: followed.raced,
    limits,
  };
}

/** Says whether a sweep must complete the pages. */
async function tell(link: Link, histories: readonly History[], onPage: OnPage): Promise<boolean> {
  const parents = await movedParents(link.connection, histories);
  let needsSweep = false;
  for (const scope of await link.scopesToRead()) {
    const changes = new ScopeChanges(link, scope);
    for await (const page of changes.pages(histories, parents)) await onPage(page);
    needsSweep ||= changes.needsSweep;
  }
  return needsSweep;
}

function sweepOver(links: Links): Sweep {
  return {
    async *list() {
      const link = await links.current();
      for (const scope of await link.scopesToRead()) {
        const light = [scope.anchor, ...scope.stamps, ...scope.references].map(
          (field) => field.description,
        );
        const pages = link.aside((aside) => readScope(aside, scope, link.pageSize, light));
        for await (const { type, entries, rejects } of pages) {
          const marks = entries.map(({ anchor, dn, stamp }) => ({ anchor, dn, stamp }));
          yield { type, marks, rejects };
        }
      }
    },

    async fetch(type, marks) {
      const link = await links.current();
      const scope = (await link.scopesToRead()).find((candidate) => candidate.type === type);
      if (!scope) return [];
      const heeded = (await link.choice()).tracker?.heeded;
      const filter = heeded ? and(scope.filter, heeded) : scope.filter;
      return fetchMarked(link.connection, { ...scope, filter }, marks);
    },
  };
}
