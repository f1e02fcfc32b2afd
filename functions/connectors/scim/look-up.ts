import pMap from "p-map";
import { NAMED_BY } from "../../config/kinds/scim-fields.ts";
import type { Probe } from "../../model/change.ts";
import { fold, type Value } from "../../model/values.ts";
import { type Collection, nameFor, type Slot } from "./collection.ts";
import { valuesIn } from "./decode.ts";
import { textOf } from "./json.ts";
import { equals, FilterRefused, IncompleteListing, listing } from "./listing.ts";
import type { Target } from "./read.ts";

/** The one value of a probe that is looked for. */
interface Question {
  readonly slot: Slot;
  readonly value: Value;
  readonly isFilterable: boolean;
}

/** So many filters are sent without a thought for a cheaper way. */
const FEW = 20;

/**
 * The resources that may match any probe: by a filter for each, or by a listing where that is
 * cheaper or the only way. With `isJustRead`, the read stands in for that listing.
 */
export async function lookUp(target: Target, probes: readonly Probe[], isJustRead = false) {
  const questions = questionsOf(probes, target.collection);
  const inListing = async () => (isJustRead ? [] : ((await byListing(target, questions)) ?? []));
  if (questions.length === 0) return [];
  if (!target.service.canFilter || !questions.every(({ isFilterable }) => isFilterable))
    return inListing();
  if (questions.length > FEW) {
    const found = isJustRead ? [] : await byCheapListing(target, questions);
    if (found) return found;
  }
  try {
    return await byFilters(target, questions);
  } catch (error) {
    if (error instanceof FilterRefused) return inListing();
    throw error;
  }
}

/** A server may answer a filter on any other attribute with an empty list, and no error. */
function questionsOf(probes: readonly Probe[], collection: Collection): Question[] {
  const paths = [NAMED_BY[collection.resource], "externalId"];
  const filterable = paths.flatMap((path) => nameFor(collection, path) ?? []);
  const questions = new Map<string, Question>();
  for (const probe of probes) {
    const name = filterable.find((each) => each in probe) ?? Object.keys(probe)[0] ?? "";
    const [slot, value] = [collection.slots.get(name), probe[name]];
    if (!slot || value === undefined) continue;
    questions.set(`${name}/${value}`, { slot, value, isFilterable: filterable.includes(name) });
  }
  return [...questions.values()];
}

async function byFilters({ service, collection }: Target, questions: readonly Question[]) {
  const found = new Map<string | undefined, unknown>();
  const isWanted = matcherOf(questions);
  async function ask({ slot, value }: Question): Promise<void> {
    for await (const page of listing(service, collection.path, equals(slot.attribute, value))) {
      for (const resource of page.filter(isWanted)) found.set(textOf(resource, "id"), resource);
    }
  }
  await pMap(questions, ask, { concurrency: service.concurrency });
  return [...found.values()];
}

/** Nothing if it cannot be trusted, or takes longer than the filters, which go side by side. */
function byCheapListing(target: Target, questions: readonly Question[]) {
  const mostPages = Math.ceil(questions.length / target.service.concurrency);
  return byListing(target, questions, mostPages).catch((error: unknown) => {
    if (error instanceof IncompleteListing) return undefined;
    throw error;
  });
}

async function byListing(
  { service, collection }: Target,
  questions: readonly Question[],
  mostPages = Number.POSITIVE_INFINITY,
): Promise<unknown[] | undefined> {
  const found = [];
  const isWanted = matcherOf(questions);
  let pages = 0;
  for await (const page of listing(service, collection.path)) {
    if (++pages > mostPages) return undefined;
    found.push(...page.filter(isWanted));
  }
  return found;
}

function matcherOf(questions: readonly Question[]): (resource: unknown) => boolean {
  const wanted = new Map<Slot, Set<string>>();
  for (const { slot, value } of questions) {
    wanted.set(slot, (wanted.get(slot) ?? new Set<string>()).add(fold(value)));
  }
  return (resource) =>
    [...wanted].some(([slot, keys]) => valuesIn(resource, slot).some((one) => keys.has(fold(one))));
}
