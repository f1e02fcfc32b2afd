import type { Reference } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import { nameOf } from "../../engine/facts.ts";
import { valuesOf } from "../../engine/precedence.ts";
import type { StandingOf } from "../../engine/reversal-values.ts";
import { referenceTo } from "../../engine/wakes.ts";
import { isWithin } from "../../model/dn.ts";
import { type Identity, withKey } from "../../model/records.ts";
import type { Referent, Reversal } from "../../model/reversal.ts";
import { except } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type SpaceContext, typeNamed } from "../batch.ts";
import { objectsNamed } from "../names.ts";
import { referenceKey, referents, spacesFor } from "../references/referents.ts";

/**
 * Gives a function that notes in each of these reversals whom its references mean. Those of `after`
 * must be looked up before any account is renamed back, and those of `before` when all have been.
 */
export async function withReferents(
  context: SpaceContext,
  reversals: readonly Reversal[],
  side: "before" | "after",
): Promise<(reversal: Reversal) => Reversal> {
  const pinned = new Map(reversals.map((reversal) => [reversal, reversal]));
  for (const { to, reference } of context.space.outbound.flows) {
    if (!reference) continue;
    const namesIn = ({ changes, referents }: Reversal) =>
      except(changes[to]?.[side], Object.keys(referents?.[to] ?? {}));
    const renamed = side === "before" ? await identitiesIn(context, reversals) : new Map();
    const find = await lookUp(context, reference, reversals.flatMap(namesIn), renamed.values());
    for (const [given, reversal] of pinned) {
      const found = namesIn(reversal).flatMap((name) => {
        const referent = find(name);
        return referent ? [[name, referent] as const] : [];
      });
      if (found.length === 0) continue;
      const all = { ...reversal.referents?.[to], ...Object.fromEntries(found) };
      pinned.set(given, { ...reversal, referents: withKey(reversal.referents, to, all) });
    }
  }
  return (reversal) => pinned.get(reversal) ?? reversal;
}

/** Loads those whom these reversals' references mean. */
export async function standingsIn(
  context: SpaceContext,
  reversals: readonly Reversal[],
): Promise<StandingOf> {
  const { topology, space } = context;
  const identities = await identitiesIn(context, reversals);
  return (id, { reference }) => {
    const identity = identities.get(id);
    if (!identity) return undefined;
    if (reference?.by) {
      const name = valuesOf(typeNamed(topology, identity.type), identity)[reference.by]?.[0];
      return { name, isClosed: identity.departed !== undefined, isRetired: false };
    }
    const link = identity.links[space.connector];
    return {
      name: link && nameOf(link),
      formerName: link?.formerDn,
      isClosed: !link || link.disabled === true,
      isRetired: referenceTo(identity, space.connector) === undefined,
    };
  };
}

export function idsMeantBy({ referents = {} }: Reversal): string[] {
  return Object.values(referents).flatMap((all) =>
    Object.values(all).flatMap(({ id }) => id ?? []),
  );
}

function identitiesIn({ table }: SpaceContext, reversals: readonly Reversal[]) {
  return getIdentities(table, reversals.flatMap(idsMeantBy));
}

/** A name that is nobody's, such as that of an account that was never linked, is only text. */
async function lookUp(
  context: SpaceContext,
  reference: Reference,
  names: readonly string[],
  renamed: Iterable<Identity>,
): Promise<(name: string) => Referent | undefined> {
  const { connector } = context.space;
  const keyOf = (name: string) => referenceKey(context, reference, name);
  const keys = [...new Set(names.map(keyOf))];
  const owners = await referents(context, reference, keys);
  const spaces = reference.by ? [] : spacesFor(context, reference.types);
  const present = new Set<string>();
  for (const space of spaces) {
    for (const [key, { missing }] of await objectsNamed(context.table, space, keys)) {
      if (!missing) present.add(key);
    }
  }
  const formerOwners = new Map<string, Identity>();
  for (const identity of reference.by ? [] : renamed) {
    const formerDn = identity.links[connector]?.formerDn;
    if (formerDn) formerOwners.set(keyOf(formerDn), identity);
  }
  return (name) => {
    const key = keyOf(name);
    const owner = owners.get(key) ?? formerOwners.get(key);
    if (owner) return { id: owner.id, wasRetired: !referenceTo(owner, connector) || undefined };
    return !present.has(key) && spaces.some((space) => wouldShow(space, name)) ? {} : undefined;
  };
}

function wouldShow({ namedBy, provision, mirror }: Space, name: string): boolean {
  const base = mirror?.base ?? provision?.naming?.base;
  return namedBy === "anchor" || (base !== undefined && isWithin(name, base));
}
