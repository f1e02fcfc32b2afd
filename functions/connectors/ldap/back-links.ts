// A server works these out from other entries, so they change with no trace in any log or timestamp.
// Active Directory says in its schema which they are, and its tracker sees to them.
import { attributesIn } from "../../model/filter.ts";
import type { Session } from "./changes/mechanism.ts";

const BACK_LINK = /^(is)?memberOf$/i;

export function isBackLink(description: string): boolean {
  return BACK_LINK.test(description);
}

/** A sentence for each back link that a scope reads or tests. Only sweeps can follow those. */
export function backLinkLimits({ server, scopes }: Session): string[] {
  if (server.isActiveDirectory) return [];
  const named = scopes.flatMap(({ references, filter }) => [
    ...references.map(({ description }) => description),
    ...attributesIn(filter).filter(isBackLink),
  ]);
  return [...new Set(named)].map(
    (name) => `The server may keep no record of changes to ${name}, so only sweeps find them.`,
  );
}
