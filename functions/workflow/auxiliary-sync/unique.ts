import { numbered } from "../../engine/provisioning.ts";
import { uniqueTerm } from "../../engine/terms.ts";
import type { Identity } from "../../model/records.ts";
import { fold, type Value } from "../../model/values.ts";
import { put } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import { getSuffixes, suffixKey } from "../../store/records/suffixes.ts";
import { type Holder, holdersByTerm } from "../../store/records/term-index.ts";
import type { SpaceContext } from "../batch.ts";

/** An identity's wish for a value that nobody else has or ever had. */
export interface Wish {
  readonly identity: Identity;
  readonly attribute: string;
  readonly wanted: Value;
}

/** Holds the values that a system refused because of an object that we cannot see. */
export const OUT_OF_SCOPE: Holder = { group: "?", id: "out-of-scope" };

/** Grants each wish, in order. Only one job chooses at a time, so two cannot pick the same value. */
export async function chooseUnique(
  context: SpaceContext,
  wishes: readonly Wish[],
): Promise<Map<Wish, Value>> {
  const chosen = await valuesAlreadyOwned(context, wishes);
  const queues = new Map<string, Wish[]>();
  for (const wish of wishes) {
    if (chosen.has(wish)) continue;
    const term = termOf(context, wish, wish.wanted);
    const queue = queues.get(term);
    if (queue) queue.push(wish);
    else queues.set(term, [wish]);
  }

  const next = await getSuffixes(context.table, queues.keys());
  const granted = new Set<string>();
  let waiting = [...queues];
  while (waiting.length > 0) {
    // Each round tries as many numbers as there are namesakes still waiting.
    const tries = waiting.flatMap(([term, queue]) => {
      const first = next.get(term) ?? 1;
      next.set(term, first + queue.length);
      return queue.map((wish, offset) => {
        const number = first + offset;
        return { queue, number, term: termOf(context, wish, numbered(wish.wanted, number)) };
      });
    });
    const terms = tries.map(({ term }) => term);
    const holders = await holdersByTerm(context.table, terms);
    tries.forEach(({ queue, number, term }, index) => {
      const wish = granted.has(term) ? undefined : takeEntitled(queue, holders[index] ?? []);
      if (!wish) return;
      granted.add(term);
      chosen.set(wish, numbered(wish.wanted, number));
    });
    waiting = waiting.filter(([, queue]) => queue.length > 0);
  }
  for (const [term, number] of next) {
    if (number > 2) context.ledger.writeAfterwards(put(suffixKey(term), number));
  }
  return chosen;
}

/** A free value goes to the first in line, and one claimed just before a crash to its claimant. */
function takeEntitled(queue: Wish[], holders: readonly Holder[]): Wish | undefined {
  if (holders.length === 0) return queue.shift();
  const index = queue.findIndex(({ identity }) => holders.every(({ id }) => id === identity.id));
  return index === -1 ? undefined : queue.splice(index, 1)[0];
}

/** A rehire gets their old value back, and a retry its reserved one, unless it has been taken. */
function valuesAlreadyOwned(context: SpaceContext, wishes: readonly Wish[]) {
  const { slot } = context.space;
  const claims = wishes.flatMap((wish) => {
    const reserved = wish.identity.provisional?.[slot]?.reserved?.[wish.attribute];
    const value =
      reserved?.wanted === wish.wanted
        ? reserved.value
        : wish.identity.unique?.[slot]?.[wish.attribute];
    return value === undefined ? [] : { wish, value };
  });
  return unrivalled(context, claims);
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
  return object?.attributes[wish.attribute]?.some((held) => fold(held) === fold(value)) ?? false;
}

function termOf({ space }: SpaceContext, { attribute }: Wish, value: Value): string {
  return uniqueTerm(space.connector, attribute, value);
}
