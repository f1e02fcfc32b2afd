import pMap from "p-map";
import type { Entry } from "../../../model/change.ts";
import { and, or } from "../../../model/filter.ts";
import type { Mark } from "../../contract.ts";
import { holds } from "../../mirrors.ts";
import type { Connection } from "../connection.ts";
import { anchorOf, entryOf, lookUp } from "../entries.ts";
import { awaitsBase } from "../parents.ts";
import { RESULT } from "../protocol.ts";
import { pageOf } from "../read.ts";
import { anchoredBy, attributesOf, type Scope } from "../scope.ts";
import { requireComplete } from "../search.ts";

/** Enough to hide the round trips, and few enough for any server's queue. */
export const READS_IN_FLIGHT = 64;
/** Under the size limit that servers have by default. */
const ANCHORS_PER_SEARCH = 200;

/** Those of the objects that are in scope. They are tried at their DNs, which needs no index. */
export async function fetchMarked(
  connection: Connection,
  scope: Scope,
  marks: readonly Mark[],
): Promise<Entry[]> {
  const entries: Entry[] = [];
  const moved: string[] = [];
  async function tryAtDn({ anchor, dn }: Mark): Promise<void> {
    const isInside = dn !== undefined && holds(scope, dn);
    const found = isInside ? await lookUp(connection, scope, dn, attributesOf(scope)) : undefined;
    if (found && anchorOf(found) === anchor) entries.push(entryOf(found, anchor, scope));
    else moved.push(anchor);
  }
  await pMap(marks, tryAtDn, { concurrency: READS_IN_FLIGHT });
  return entries.concat(await fetchAnchored(connection, scope, moved));
}

/** Those of the objects that are anywhere in scope. */
export async function fetchAnchored(
  connection: Connection,
  scope: Scope,
  anchors: readonly string[],
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let start = 0; start < anchors.length; start += ANCHORS_PER_SEARCH) {
    const some = anchors.slice(start, start + ANCHORS_PER_SEARCH);
    const answer = await connection.send({
      type: "search",
      dn: scope.base,
      scope: "sub",
      filter: and(or(...some.map((anchor) => anchoredBy(scope, anchor))), scope.filter),
      attributes: attributesOf(scope),
    });
    if (answer.code === RESULT.noSuchObject && (await awaitsBase(connection, scope))) break;
    requireComplete(answer, connection, scope.base);
    entries.push(...(await pageOf(answer, connection, scope)).entries);
  }
  return entries;
}
