import type { LdapSettings } from "../../config/kinds/ldap.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Connector, Page } from "../contract.ts";
import { computerWarnings } from "./active-directory.ts";
import { backLinkLimits } from "./back-links.ts";
import { writeBatch } from "./batch.ts";
import { fetchMarked } from "./changes/fetch.ts";
import { changeSearch } from "./changes/index.ts";
import { type Link, Links } from "./link.ts";
import { readScope, sampleScope } from "./read.ts";
import type { Scope } from "./scope.ts";
import { Strangers } from "./strangers/index.ts";

export function ldapConnector(plan: ConnectorPlan<LdapSettings>): Connector {
  const { pageSize, changes } = plan.settings;
  const links = new Links(plan);
  const strangers = new Strangers();
  const search = changes === "scan" ? undefined : changeSearch(links);

  return {
    check: () =>
      links.inTurn(async (link) => {
        const findings = [];
        for (const scope of link.scopes) {
          const pages = link.aside((connection) => readScope(connection, scope, pageSize));
          findings.push(await sampleScope(pages, scope, pageSize));
        }
        const { account, tracker } = await link.choice();
        const warnings = [
          ...((await tracker?.warnings?.()) ?? []),
          ...(tracker ? backLinkLimits(link) : []),
          ...(link.server.isActiveDirectory ? link.scopes.flatMap(computerWarnings) : []),
        ].map((text) => `warning: ${text}`);
        return `${link.connection.url}: ${[...findings, account, ...warnings].join("; ")}`;
      }),

    async *read(): AsyncGenerator<Page> {
      strangers.forget();
      const link = await links.forRead();
      for (const scope of await link.scopesToRead()) {
        yield* link.aside((connection) => readScope(connection, scope, pageSize));
      }
    },

    async fetch(type, marks) {
      const link = await links.current();
      return fetchMarked(link.connection, scopeNamed(type, await link.scopesToRead()), marks);
    },

    lookUp: (type, probes) =>
      links.inTurn((link) => strangers.matching(link, scopeNamed(type, link.scopes), probes)),

    changes: search && {
      ...search,
      since(checkpoint, onPage) {
        strangers.forget();
        return search.since(checkpoint, onPage);
      },
    },

    write(type, batch) {
      const write = (link: Link) => writeBatch(link, scopeNamed(type, link.scopes), batch);
      // A write that is suspected of breaking the connection comes in a batch of its own.
      if (batch.length === 1) return links.alone(write);
      // The hook's limit on passwords in flight must hold for all batches together.
      return plan.settings.passwordHook ? links.inTurn(write) : links.atOnce(write);
    },

    close: () => links.close(),
  };
}

function scopeNamed(type: string, scopes: readonly Scope[]): Scope {
  const scope = scopes.find((candidate) => candidate.type === type);
  if (!scope) throw new RejoinError(`The connector has no objects of type ${type}.`);
  return scope;
}
