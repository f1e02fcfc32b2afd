import type { Flow } from "../../config/rules.ts";
import { reservedFor } from "../../engine/accounts/deferred.ts";
import { numbered } from "../../engine/accounts/numbering.ts";
import { uniqueTerm } from "../../engine/joining/terms.ts";
import type { Identity, Reservations } from "../../model/records.ts";
import { fold, type Value } from "../../model/values.ts";
import { put } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import { getSuffixes, suffixKey } from "../../store/records/suffixes.ts";
import { type Holder, holdersByTerm } from "../../store/records/term-index.ts";
import type { SpaceContext } from "../batch/batch.ts";

/** An identity's wish for a value that nobody else has or ever had. */
export interface Wish {
  readonly identity: Identity;
  readonly flow: Flow;
  readonly wanted: Value;
}

/** Wishes of one identity that get the same number. */
type Bundle = readonly Wish[];

/** Holds the values that belong to objects which no read shows. */
export const OUT_OF_SCOPE: Holder = { group: "?", id: "out-of-scope" };

/** Grants each wish, in order. Only one job chooses at a time, so two cannot pick the same value. */
export async function chooseUnique(
  context: SpaceContext,
  wishes: readonly Wish[],
): Promise<Map<Wish, Value>> {
  const chosen = await valuesAlreadyOwned(context, wishes);
  const queues = groupedBy(bundled(wishes.filter((wish) => !chosen.has(wish))), (bundle) =>
    termsFor(context, bundle, 1).join(),
  );

  const next = await getSuffixes(context.table, queues.keys());
  const granted = new Set<string>();
  let waiting = [...queues];
  while (waiting.length > 0) {
    // Each round tries as many numbers as there are namesakes still waiting.
    const tries = waiting.flatMap(([key, queue]) => {
      const first = next.get(key) ?? 1;
      next.set(key, first + queue.length);
      return queue.map((bundle, offset) => {
        const number = first + offset;
        return { queue, number, terms: termsFor(context, bundle, number) };
      });
    });
    const holders = await holdersOf(context, tries);
    for (const { queue, number, terms } of tries) {
      if (terms.some((term) => granted.has(term))) continue;
      const rivals = terms.flatMap((term) => holders.get(term) ?? []);
      const bundle = takeEntitled(queue, rivals);
      if (!bundle) continue;
      for (const term of terms) granted.add(term);
      for (const wish of bundle) chosen.set(wish, candidateFor(wish, number));
    }
    waiting = waiting.filter(([, queue]) => queue.length > 0);
  }
  for (const [key, number] of next) {
    if (number > 2) context.ledger.writeAfterwards(put(suffixKey(key), number));
  }
  return chosen;
}

export function reservationsOf(
  wishes: readonly Wish[],
  chosen: ReadonlyMap<Wish, Value>,
): Reservations {
  return Object.fromEntries(
    wishes.map((wish) => [
      wish.flow.to,
      { wanted: wish.wanted, value: chosen.get(wish) ?? wish.wanted },
    ]),
  );
}

function bundled(wishes: readonly Wish[]): Bundle[] {
  const keyOf = ({ identity, flow }: Wish) => `${identity.id}/${flow.sameSuffixAs ?? flow.to}`;
  return [...groupedBy(wishes, keyOf).values()];
}

function groupedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string) {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

async function holdersOf({ table }: SpaceContext, tries: readonly { terms: string[] }[]) {
  const terms = tries.flatMap((each) => each.terms);
  const holders = await holdersByTerm(table, terms);
  return new Map(terms.map((term, index) => [term, holders[index]]));
}

/** A free value goes to the first in line, and one claimed just before a crash to its claimant. */
function takeEntitled(queue: Bundle[], holders: readonly Holder[]): Bundle | undefined {
  if (holders.length === 0) return queue.shift();
  const index = queue.findIndex(([wish]) => holders.every(({ id }) => id === wish?.identity.id));
  return index === -1 ? undefined : queue.splice(index, 1)[0];
}

/** A rehire gets their old value back, and a retry its reserved one, unless it has been taken. */
async function valuesAlreadyOwned(context: SpaceContext, wishes: readonly Wish[]) {
  const { slot } = context.space;
  const formerly = ({ identity, flow }: Wish) => identity.unique?.[slot]?.[flow.to];
  const claims = wishes.flatMap((wish) => {
    const reserved = reservedFor(wish.identity, slot)?.[wish.flow.to];
    const value = reserved?.wanted === wish.wanted ? reserved.value : formerly(wish);
    return value === undefined ? [] : { wish, value };
  });
  const owned = await unrivalled(context, claims);
  // Values that were only reserved move on to the next number together.
  for (const bundle of owned.size > 0 ? bundled(wishes) : []) {
    if (bundle.every((wish) => owned.has(wish))) continue;
    for (const wish of bundle) if (owned.get(wish) !== formerly(wish)) owned.delete(wish);
  }
  return owned;
}

/** Those of these claims to values that nobody else holds. */
export async function unrivalled(
  context: SpaceContext,
  claims: readonly { readonly wish: Wish; readonly value: Value }[],
): Promise<Map<Wish, Value>> {
  const terms = claims.map(({ wish, value }) => termOf(context, wish, value));
  const holders = await holdersByTerm(context.table, terms);
  const owned = new Map<Wish, Value>();
  for (const [index, { wish, value }] of claims.entries()) {
    const others = holders[index]?.filter(({ id }) => id !== wish.identity.id) ?? [];
    const real = await Promise.all(others.map((other) => stillHolds(context, other, wish, value)));
    if (!real.includes(true)) owned.set(wish, value);
  }
  return owned;
}

async function stillHolds(
  { table, topology }: SpaceContext,
  holder: Holder,
  wish: Wish,
  value: Value,
) {
  const isObject = topology.spaces.some((space) => space.id === holder.group);
  if (!isObject) return true;
  const object = (await getObjects(table, holder.group, [holder.id])).get(holder.id);
  return object?.attributes[wish.flow.to]?.some((held) => fold(held) === fold(value)) ?? false;
}

function candidateFor({ wanted, flow }: Wish, number: number): Value {
  return numbered(wanted, number, flow.maxLength);
}

function termsFor(context: SpaceContext, bundle: Bundle, number: number): string[] {
  return bundle.map((wish) => termOf(context, wish, candidateFor(wish, number)));
}

function termOf({ space }: SpaceContext, { flow }: Wish, value: Value): string {
  return uniqueTerm(space.connector, flow.to, value);
}
