import { dnKey, isWithin } from "../../../model/dn.ts";
import { RejoinError } from "../../../model/errors.ts";
import { and, type Filter, not } from "../../../model/filter.ts";
import type { Session } from "../changes/mechanism.ts";
import { RESULT, type Search } from "../protocol.ts";
import type { Scope } from "../scope.ts";
import { exists, factsOf, pagesOf, requireComplete } from "../search.ts";

/** A part of the tree that one search covers. */
export type Region = Pick<Search, "dn" | "scope">;

/** With more children than this, one search of an entry's subtree is cheaper than one for each. */
const MOST_CHILDREN = 200;
const NARROW = "To look through less of the directory, set `lookUnder`.";

/** The subtree in which an account may exist already. */
export async function wholeRegion({ connection, server }: Session, scope: Scope): Promise<Region> {
  const innermostFirst = server.namingContexts.toSorted((a, b) => b.length - a.length);
  const dn = scope.lookUnder ?? innermostFirst.find((context) => isWithin(scope.base, context));
  if (dn !== undefined && (await exists(connection, dn))) return { dn, scope: "sub" };
  throw new RejoinError(
    `Cannot look for existing accounts: ${connection.url} does not show ` +
      `${dn ?? `the naming context of ${scope.base}`}. ` +
      "Let `bindDn` read it, or set `lookUnder` to a subtree that it may read.",
  );
}

/** The same entries, cut so that `base` is a region of its own wherever that is cheap. */
export async function split(session: Session, base: string, region: Region): Promise<Region[]> {
  const { dn } = region;
  if (!isWithin(base, dn) || dnKey(base) === dnKey(dn)) return [region];
  const children = await session.connection.send({
    type: "search",
    dn,
    scope: "one",
    attributes: ["1.1"],
    sizeLimit: MOST_CHILDREN,
  });
  if (children.code !== RESULT.success) return [region];
  const regions: Region[] = [{ dn, scope: "base" }];
  for (const child of children.entries) {
    regions.push(...(await split(session, base, { dn: factsOf(child).dn, scope: "sub" })));
  }
  return regions;
}

/** The encoded matches in a region, but for those of the scope if it holds all of it. */
export async function* matchesIn(
  { connection, settings }: Session,
  scope: Scope,
  region: Region,
  filter: Filter,
  attributes: readonly string[],
): AsyncGenerator<Buffer[]> {
  const unread = isWithin(region.dn, scope.base) ? [not(scope.filter)] : [];
  const search: Search = { type: "search", ...region, filter: and(...unread, filter), attributes };
  for await (const answer of pagesOf(connection, search, settings.pageSize)) {
    if (answer.code === RESULT.noSuchObject) return;
    // What other servers hold is no part of this directory, so referrals are passed over.
    if (answer.code !== RESULT.success) requireComplete(answer, connection, region.dn, NARROW);
    yield answer.entries;
  }
}
