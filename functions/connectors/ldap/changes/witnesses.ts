// A server that is restored and then written to accepts an old cookie without a word. What gives it
// away is the entries that had changed last: they have gone back to what they were.
import * as z from "zod";
import { equal, or } from "../../../model/filter.ts";
import type { Connection } from "../connection.ts";
import { type Facts, factsOf, firstOf, requireComplete } from "../search.ts";

/** Of those that exist, and again of those that were deleted. */
const MOST_WITNESSES = 8;

/** A deleted entry has no CSN. */
export const witness = z.object({ id: z.string(), csn: z.string().optional() });
export type Witness = z.infer<typeof witness>;

export function witnessOf(facts: Facts): Required<Witness> {
  return { id: firstOf(facts, "entryUUID") ?? "", csn: firstOf(facts, "entryCSN") ?? "" };
}

/** A later candidate replaces an earlier one for the same entry. */
export function latestWitnesses(candidates: readonly Witness[]): Witness[] {
  const all = [...new Map(candidates.map((one) => [one.id, one])).values()];
  const living = all.filter(({ csn }) => csn !== undefined);
  living.sort((left, right) => (`${left.csn}` < `${right.csn}` ? -1 : 1));
  const deleted = all.filter(({ csn }) => csn === undefined);
  return [...living.slice(-MOST_WITNESSES), ...deleted.slice(-MOST_WITNESSES)];
}

/** The witnesses, brought up to date. It gives nothing if they show that changes have been lost. */
export async function hear(
  connection: Connection,
  suffix: string,
  witnesses: readonly Witness[],
  { mayBeDeleted }: { mayBeDeleted: boolean },
): Promise<Witness[] | undefined> {
  if (witnesses.length === 0) return [];
  const answer = await connection.send({
    type: "search",
    dn: suffix,
    scope: "sub",
    filter: or(...witnesses.map(({ id }) => equal("entryUUID", id))),
    attributes: ["entryUUID", "entryCSN"],
  });
  requireComplete(answer, connection, suffix);
  const found = answer.entries.map((bytes) => witnessOf(factsOf(bytes)));
  const csnOf = (id: string) => found.find((one) => one.id === id)?.csn;

  const hasGoneBack = witnesses.some(({ id, csn }) => {
    const now = csnOf(id);
    return now !== undefined && (csn === undefined || now < csn);
  });
  const missing = witnesses.filter(({ id, csn }) => csn !== undefined && csnOf(id) === undefined);
  // A sweep makes up for lost adds, but if all are missing, none can speak for the modifies.
  if (hasGoneBack || missing.length >= (mayBeDeleted ? MOST_WITNESSES : 1)) return undefined;
  return witnesses.map((one) => (missing.includes(one) ? { id: one.id } : one));
}
