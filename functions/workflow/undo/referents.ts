import type { Reference } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import { referenceTo } from "../../engine/follow-up/wakes.ts";
import type { StandingOf } from "../../engine/undo/reversal-values.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { isWithin } from "../../model/dn.ts";
import { isToBeDeleted, type Referent, type Reversal } from "../../model/reversal.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type SpaceContext, typeNamed } from "../batch/batch.ts";
import { objectsNamed } from "../batch/names.ts";
import { referenceKey, referents, spacesFor } from "../references/referents.ts";
import { holdersAround } from "./name-history.ts";

const SIDES = ["before", "after"] as const;

/** Gives a function that notes in each of these reversals, once, whom its references mean. */
export async function withReferents(
  context: SpaceContext,
  reversals: readonly Reversal[],
): Promise<(reversal: Reversal) => Reversal> {
  const fresh = reversals.filter(({ referents }) => !referents);
  const found = new Map<Reversal, Reversal["referents"]>(fresh.map((one) => [one, {}]));
  for (const { to, reference } of context.space.outbound.flows) {
    if (!reference) continue;
    const changing = fresh.filter((one) => one.changes[to] && (!one.created || isToBeDeleted(one)));
    for (const run of new Set(changing.map(({ undo }) => undo?.run))) {
      const ofRun = changing.filter(({ undo }) => undo?.run === run);
      const namesIn = ({ changes }: Reversal) =>
        SIDES.flatMap((side) => changes[to]?.[side].map((name) => ({ side, name })) ?? []);
      const names = ofRun.flatMap(namesIn).map(({ name }) => name);
      const { find, renamedTo } = await lookUp(context, reference, names, ofRun[0]?.undo);
      for (const reversal of ofRun) {
        const former = reversal.changes[to]?.before.flatMap((name) => find(name, "before") ?? []);
        const byId = new Map(former?.map((referent) => [referent.id, referent]));
        const meant = namesIn(reversal).flatMap(({ side, name }) => {
          const holder = find(name, side);
          // A server that follows renames itself has the run take a member out under both names.
          const renamed = holder?.id ? undefined : renamedTo(name);
          const referent = (renamed && byId.get(renamed)) || holder;
          return referent ? [[name, referent] as const] : [];
        });
        found.set(reversal, { ...found.get(reversal), [to]: Object.fromEntries(meant) });
      }
    }
  }
  return (reversal) => ({ ...reversal, referents: found.get(reversal) ?? reversal.referents });
}

/** Loads those whom these reversals' references mean. */
export async function standingsIn(
  context: SpaceContext,
  reversals: readonly Reversal[],
): Promise<StandingOf> {
  const { topology, space } = context;
  const identities = await getIdentities(context.table, reversals.flatMap(idsMeantBy));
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

/** A name that is nobody's, such as that of an account that was never linked, is only text. */
async function lookUp(
  context: SpaceContext,
  reference: Reference,
  names: readonly string[],
  undo: Reversal["undo"],
) {
  const { table, space } = context;
  const keyOf = (name: string) => referenceKey(context, reference, name);
  const keys = new Set(names.map(keyOf));
  const owners = await referents(context, reference, [...keys]);
  const earlier =
    undo && !reference.by ? await holdersAround(context, undo, keys, keyOf) : undefined;
  const formerIds = SIDES.flatMap((side) => [...(earlier?.[side].values() ?? [])]);
  const formerOwners = await getIdentities(
    table,
    formerIds.filter((id) => id !== null),
  );
  const spaces = reference.by ? [] : spacesFor(context, reference.types);
  const present = await presentAmong(context, spaces, keys);

  const find = (name: string, side: (typeof SIDES)[number]): Referent | undefined => {
    const key = keyOf(name);
    const then = earlier?.[side].get(key);
    const owner = then === undefined ? owners.get(key) : formerOwners.get(then ?? "");
    if (owner)
      return { id: owner.id, wasRetired: !referenceTo(owner, space.connector) || undefined };
    const isGone = !present.has(key) && spaces.some((other) => wouldShow(other, name));
    return then !== undefined || isGone ? {} : undefined;
  };
  return { find, renamedTo: (name: string) => earlier?.renamed.get(keyOf(name)) };
}

async function presentAmong(
  { table }: SpaceContext,
  spaces: readonly Space[],
  keys: ReadonlySet<string>,
) {
  const present = new Set<string>();
  for (const space of spaces) {
    for (const [key, { missing }] of await objectsNamed(table, space, keys)) {
      if (!missing) present.add(key);
    }
  }
  return present;
}

function wouldShow({ namedBy, provision, mirror }: Space, name: string): boolean {
  const base = mirror?.base ?? provision?.naming?.base;
  return namedBy === "anchor" || (base !== undefined && isWithin(name, base));
}
