// A stranger is an entry that a scope does not read, though another of the connector may.
import { unlessFaulty } from "../../model/errors.ts";
import { fold } from "../../model/values.ts";
import type { Probe, Sighting } from "../contract.ts";
import { readValue } from "./fields.ts";
import type { Readable } from "./read.ts";
import { anchorOf, attributesOf, hasClass, isInScope, lookupIn, type Scope } from "./scope.ts";

/** The strangers that have any value of any probe. One that cannot be read is passed over. */
export async function strangersIn(
  batches: AsyncIterable<readonly Readable[]>,
  scope: Scope,
  scopes: readonly Scope[],
  probes: readonly Probe[],
): Promise<Sighting[]> {
  const pairs = probes.flatMap((probe) => Object.entries(probe));
  const keys = [...new Set(pairs.map(([key]) => key))];
  const wanted = new Set(pairs.map(([key, value]) => `${key}=${fold(value)}`));

  function sight(record: Readable): Sighting | undefined {
    const [dn, values] = [readValue(record.dn), lookupIn(record.fields)];
    const isWanted = (key: string) => values(key).some((one) => wanted.has(`${key}=${fold(one)}`));
    if (!keys.some(isWanted) || isInScope(dn, values, scope)) return undefined;
    const isRead = scopes.some((other) => isInScope(dn, values, other));
    return {
      anchor: unlessFaulty(() => anchorOf(dn, values, scope)) ?? dn,
      dn,
      attributes: attributesOf(values, scope.attributes.keys()),
      standing: !isRead && hasClass(values, scope.classes[0]) ? "outside" : "other",
    };
  }

  const sightings = [];
  for await (const records of batches) {
    sightings.push(...records.flatMap((record) => unlessFaulty(() => sight(record)) ?? []));
  }
  return sightings;
}
