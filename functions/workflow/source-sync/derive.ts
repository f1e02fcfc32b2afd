import { excuse } from "../../engine/brake/hazards.ts";
import { derived, type Surroundings } from "../../engine/values/derivation.ts";
import { derivedFacts } from "../../engine/values/derived-facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { mayTakeOver } from "../../engine/values/presence.ts";
import { fact } from "../../model/facts.ts";
import { type Identity, isSameRecord } from "../../model/records.ts";
import { type Attributes, fold, NO_VALUES, type Value } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { type Batch, idsIn, typeNamed } from "../batch/batch.ts";
import { accountsOf } from "../batch/links.ts";
import { type Remembering, recall } from "../references/recall.ts";

/** Settles owners, periods, what is taken from other identities, and who is in which computed group. */
export async function derive(batch: Batch): Promise<void> {
  const { table, type, ledger, cases, asOf } = batch;
  const identities = await getIdentities(table, idsIn(batch));
  const around = await surroundingsOf(batch, [...identities.values()]);
  for (const { id, afresh, excuses } of batch.tasks) {
    const identity = identities.get(id);
    if (!identity) continue;
    const after = cases.attempt(
      { step: "derive", task: { id } },
      () => labelOf(type, identity),
      () => derived(type, identity, around, asOf),
    );
    const warrant = after?.departed && excuses?.includes(excuse.departure) ? "approved" : undefined;
    if (after && !isSameRecord(after, identity))
      ledger.saveIdentity(type, identity, after, warrant);
    for (const space of afresh ? type.groupedBy : []) {
      for (const name of after?.derived?.[fact.groups(space.id)] ?? NO_VALUES) {
        ledger.enqueue("regroup", space.id, { id: fold(name), stale: [id] });
      }
    }
  }
}

async function surroundingsOf(
  batch: Batch,
  identities: readonly Identity[],
): Promise<Surroundings> {
  const { borrowed, flattened } = derivedFacts(batch.type);
  const subjects = borrowed.length + flattened.length > 0 ? identities : [];
  const own = new Map(subjects.map((identity) => [identity.id, valuesOf(batch.type, identity)]));
  const lenders = [...own.values()].flatMap((values) =>
    borrowed.flatMap(({ attribute }) => values[attribute] ?? NO_VALUES),
  );
  const lent = await valuesByIdentity(batch, lenders);
  const groups = new Map<string, ReadonlyMap<string, readonly Value[]>>();
  for (const { attribute } of flattened)
    groups.set(attribute, await nestedIn(batch, own, attribute));
  const vanished = await vanishedAmong(batch, identities);
  return {
    hasVanished: (id, slot) => vanished.has(`${id}/${slot}`),
    valuesOf: (id) => lent.get(id),
    membersOf: (id, attribute) => groups.get(attribute)?.get(id),
  };
}

async function vanishedAmong({ table, type }: Batch, identities: readonly Identity[]) {
  const vanished = new Set<string>();
  for (const space of type.spaces) {
    const offered = identities.filter((identity) => mayTakeOver(type, identity, space.slot));
    for (const [id, { missing }] of await accountsOf(table, space, offered)) {
      if (missing) vanished.add(`${id}/${space.slot}`);
    }
  }
  return vanished;
}

/** The members of every group that can be reached from these. */
async function nestedIn(batch: Batch, roots: ReadonlyMap<string, Attributes>, attribute: string) {
  const groups = new Map<string, readonly Value[]>();
  const membersIn = (level: ReadonlyMap<string, Attributes>) =>
    new Map([...level].map(([id, values]) => [id, values[attribute] ?? NO_VALUES]));
  const lookUp = async (ids: readonly string[]) =>
    Array.from(await getIdentities(batch.table, ids), ([id, { type }]) => [id, type] as const);
  const isGroup = (type = "") =>
    Boolean(batch.topology.types.get(type)?.attributes.get(attribute)?.refersTo.length);

  // An identity's type never changes, so what is remembered of it never goes stale.
  let memory: Remembering | undefined = { batch, topic: `${batch.type.name}#types#${attribute}` };
  for (let level = membersIn(roots); level.size > 0; memory = undefined) {
    const typesFor = await recall(level, lookUp, memory);
    const inner = [...level].flatMap(([id, members]) => {
      const typeOf = typesFor(id);
      return members.filter((member) => !groups.has(member) && isGroup(typeOf(member)));
    });
    level = membersIn(await valuesByIdentity(batch, inner));
    for (const id of inner) groups.set(id, level.get(id) ?? NO_VALUES);
  }
  return groups;
}

async function valuesByIdentity({ table, topology }: Batch, ids: readonly string[]) {
  const present = [...(await getIdentities(table, ids)).values()].filter(
    ({ departed }) => !departed,
  );
  return new Map(
    present.map((other) => [other.id, valuesOf(typeNamed(topology, other.type), other)]),
  );
}
