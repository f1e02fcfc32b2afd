import type { Reference } from "../../config/rules.ts";
import type { OutboundView } from "../../engine/accounts/export-flow.ts";
import { referenceTo } from "../../engine/follow-up/wakes.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { PLACE } from "../../model/mirror.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { type Attributes, except, NO_VALUES } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type Batch, typeNamed } from "../batch/batch.ts";
import { type Answers, lookUpAll, recall } from "./recall.ts";
import { type Place, referenceKey, referents } from "./referents.ts";

interface Exporting {
  readonly identity: Identity;
  readonly values: Attributes;
  readonly object?: StagedObject;
}

/**
 * Loads whom these identities point to, so that ids can be turned into the system's names.
 * `batch` is given where they are its tasks.
 */
export async function outboundViews(place: Place, subjects: readonly Exporting[], batch?: Batch) {
  const { space, asOf: now } = place;
  const answers = new Map<string, Answers>();
  const managed = new Map<string, ReadonlyMap<string, string>>();
  for (const { to, reference, leaves } of space.outbound.flows) {
    if (!reference) continue;
    const questions = new Map(
      subjects.map(({ identity, values }) => [identity.id, reference.candidates(values)]),
    );
    const memory = batch && { batch, topic: `${space.id}#out#${to}` };
    const found = await recall(questions, (ids) => namesOf(place, ids, reference.by), memory);
    answers.set(to, found);
    if (leaves !== "unmanaged") continue;

    const strangers = subjects.flatMap(({ identity: { id }, object }) => {
      const answer = found(id);
      const wanted = questions.get(id)?.map((member) => answer(member) ?? "");
      return except(except(object?.attributes[to], wanted), object?.placed?.[to]);
    });
    managed.set(to, await managedAmong(place, reference, strangers));
  }
  const parentIds = space.mirror
    ? subjects.flatMap(({ values }) => values[PLACE.parent] ?? NO_VALUES)
    : [];
  const parents = await lookUpAll(parentIds, (ids) => namesOf(place, ids));

  const realNow = Math.min(now, place.runtime?.now() ?? now);
  const nameOf = (id: string) => parents.get(id);
  const isManaged: OutboundView["isManaged"] = (name, { to, reference }) =>
    Boolean(reference && managed.get(to)?.has(referenceKey(place, reference, name)));
  return ({ id }: Identity): OutboundView => ({
    now,
    realNow,
    nameOf,
    isManaged,
    resolve: (member, { to }) => answers.get(to)?.(id)(member),
  });
}

async function namesOf({ table, topology, space }: Place, ids: readonly string[], by?: string) {
  const nameOf = (identity: Identity) => {
    if (!by) return referenceTo(identity, space.connector);
    if (identity.departed) return undefined;
    return valuesOf(typeNamed(topology, identity.type), identity)[by]?.[0];
  };
  return [...(await getIdentities(table, ids))].flatMap(([id, identity]) => {
    const name = nameOf(identity);
    return name === undefined ? [] : [[id, name] as const];
  });
}

function managedAmong(place: Place, reference: Reference, names: readonly string[]) {
  const keys = names.map((name) => referenceKey(place, reference, name));
  return lookUpAll(keys, async (some) =>
    [...(await referents(place, reference, some))].flatMap(([key, { id, links }]) =>
      links[place.space.connector]?.unclaimed ? [] : [[key, id] as const],
    ),
  );
}
