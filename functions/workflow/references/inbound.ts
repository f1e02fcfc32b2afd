import type { Flow, Reference } from "../../config/rules.ts";
import { afterDelete, type InboundView } from "../../engine/joining/links.ts";
import { spokenBy } from "../../engine/values/import-flow.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { except } from "../../model/values.ts";
import { getConsents } from "../../store/records/consents.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type Batch, typeNamed } from "../batch/batch.ts";
import { accountsOf } from "../batch/links.ts";
import { type Answers, lookUpAll, recall } from "./recall.ts";
import { type Place, referenceKey, referents, spacesFor } from "./referents.ts";

interface Linking {
  readonly object: StagedObject;
  readonly identity?: Identity;
}

/**
 * Loads what these objects point to, so that the system's names can be turned into identities' ids.
 * `batch` is given where they are its tasks.
 */
export async function inboundViews(place: Place, linkings: readonly Linking[], batch?: Batch) {
  const { space, asOf: now } = place;
  const answers = new Map<string, Answers>();
  const away = new Set<string>();
  const formerKeys = new Map<string, string>();
  const dangling = new Set<string>();
  const usurpers = new Set<string>();
  for (const { to, reference } of space.computed ? [] : space.inbound.flows) {
    if (!reference) continue;
    const questions = new Map(
      linkings.map(({ object }) => [object.anchor, keysIn(place, reference, object)]),
    );
    const memory = batch && { batch, topic: `${space.id}#in#${to}` };
    const found = await recall(questions, (keys) => idsOf(place, reference, keys), memory);
    answers.set(to, found);

    const unnamed = linkings.flatMap(({ object: { anchor }, identity }) => {
      const settled = reference.by ? undefined : identity?.settled?.[to]?.values;
      const answer = found(anchor);
      return settled
        ? except(
            settled,
            questions.get(anchor)?.map((key) => answer(key) ?? ""),
          )
        : [];
    });
    const absent = await lookUpAll(unnamed, (ids) => withoutAccounts(place, reference, ids));
    for (const id of absent.keys()) away.add(id);

    const renamed = await lookUpAll(unnamed, (ids) => formerKeysOf(place, reference, ids));
    for (const [id, key] of renamed) formerKeys.set(id, key);
    const vacated = new Set(renamed.values());
    for (const [anchor, keys] of renamed.size > 0 ? questions : []) {
      const answer = found(anchor);
      for (const key of keys) {
        const id = answer(key);
        if (!id) dangling.add(`${anchor}#${key}`);
        else if (vacated.has(key)) usurpers.add(id);
      }
    }
  }

  const anchors = linkings.map(({ object }) => object.anchor);
  const consents = await getConsents(place.table, space.id, "inbound", anchors);
  return ({ anchor }: StagedObject): InboundView => ({
    now,
    consents: consents.get(anchor),
    isAway: (id) => away.has(id) || dangling.has(`${anchor}#${formerKeys.get(id)}`),
    usurps: (id) => usurpers.has(id),
    resolve: (name, { to, reference }: Flow) =>
      space.computed || !reference
        ? name
        : answers.get(to)?.(anchor)(referenceKey(place, reference, name)),
  });
}

function keysIn(place: Place, reference: Reference, object: StagedObject): string[] {
  const names = reference.candidates(spokenBy(place.space, object));
  return names.map((name) => referenceKey(place, reference, name));
}

async function idsOf(place: Place, reference: Reference, keys: readonly string[]) {
  const found = await referents(place, reference, keys);
  return [...found].flatMap(([key, { id, departed }]) => (departed ? [] : [[key, id] as const]));
}

async function formerKeysOf(place: Place, reference: Reference, ids: readonly string[]) {
  return [...(await getIdentities(place.table, ids))].flatMap(([id, { links, departed }]) => {
    const name = departed ? undefined : links[place.space.connector]?.formerDn;
    return name ? [[id, referenceKey(place, reference, name)] as const] : [];
  });
}

/** Those who stay although they have no account here, or have just lost it. */
async function withoutAccounts(place: Place, { types }: Reference, ids: readonly string[]) {
  const { table, topology, asOf } = place;
  const identities = [...(await getIdentities(table, ids)).values()];
  const away = new Set(identities.filter(({ departed }) => !departed));
  for (const space of spacesFor(place, types)) {
    const type = typeNamed(topology, space.type);
    const ofType = [...away].filter((identity) => identity.type === type.name);
    const accounts = await accountsOf(table, space, ofType);
    for (const identity of ofType) {
      const account = accounts.get(identity.id);
      if (!account || identity.links[space.slot]?.leftAt !== undefined) continue;
      if (!account.missing || afterDelete(type, identity, space, asOf).departed)
        away.delete(identity);
    }
  }
  return [...away].map(({ id }) => [id, id] as const);
}
