import type { Faults, Path } from "../faults.ts";
import type { FlowOptions, FlowsSettings, LongForm, ValueSettings } from "../schema/values.ts";
import { checkReachable, type StatedCondition, statedWhen } from "./condition.ts";
import type { Context } from "./context.ts";
import { distinct, keyAt, type Mention, nameOf } from "./part.ts";
import { firstMatch, formsAt, type PlacedForm, type StatedValue, statedValue } from "./value.ts";

export interface StatedFlow extends StatedValue {
  readonly options: FlowOptions;
  /** Where an option is stated. */
  pathOf(option: keyof FlowOptions): Path;
}

interface FlowSet {
  readonly when?: StatedCondition;
  readonly path: Path;
  readonly entries: readonly { readonly target: Mention; readonly settings: ValueSettings }[];
}

/** One flow for each attribute, however many sets name it. */
export function statedFlows(settings: FlowsSettings, path: Path, context: Context): StatedFlow[] {
  const sets: FlowSet[] = Array.isArray(settings)
    ? settings.map(({ when, flows }, index) => ({
        when: statedWhen(when, [...path, index], context),
        path: [...path, index],
        entries: entriesAt([...path, index, "flows"], flows),
      }))
    : [{ path, entries: entriesAt(path, settings) }];
  checkReachable(sets, context.faults);
  const targets = sets.flatMap(({ entries }) => entries.map(({ target }) => target));
  return firstOfEach(targets).map((target) => flowOf(target, sets, context));
}

/** A flow that a shorthand stands for. Its faults are shown where `target` is. */
export function impliedFlow(target: Mention, settings: LongForm, context: Context): StatedFlow {
  const sets = [{ path: target.path, entries: [{ target, settings }] }];
  return flowOf(target, sets, { ...context, variables: new Map() });
}

export function flowTo<Flow extends StatedValue>(
  flows: readonly Flow[],
  attribute: string,
): Flow | undefined {
  return flows.find(({ target }) => nameOf(target) === attribute);
}

/** The first mention of each attribute. */
export function firstOfEach(mentions: readonly Mention[]): Mention[] {
  const names = mentions.map(nameOf);
  return mentions.filter((mention, index) => names.indexOf(nameOf(mention)) === index);
}

function entriesAt(path: Path, flows: Readonly<Record<string, ValueSettings>>): FlowSet["entries"] {
  return Object.entries(flows).map(([key, settings]) => ({ target: keyAt(path, key), settings }));
}

function flowOf(target: Mention, sets: readonly FlowSet[], context: Context): StatedFlow {
  const name = nameOf(target);
  const stated = sets.map(({ when, entries }) => ({
    when,
    entry: entries.find((entry) => nameOf(entry.target) === name),
  }));
  const forms = stated.flatMap(({ entry }) =>
    entry ? formsAt(entry.target.path, entry.settings) : [],
  );
  const options = optionsOf(forms, target, context.faults);
  const { flatten } = options;
  // Sets after the last one that names the attribute have no say in it.
  const deciding = stated.slice(0, stated.findLastIndex(({ entry }) => entry) + 1);
  const branches = deciding.map(({ when, entry }) => ({
    when,
    value: entry && statedValue(entry.settings, { target: entry.target, flatten }, context),
  }));
  return {
    ...firstMatch(branches, target),
    options,
    pathOf: (option) => [...(forms.find(({ form }) => option in form) ?? target).path, option],
  };
}

function optionsOf(forms: readonly PlacedForm[], target: Mention, faults: Faults): FlowOptions {
  function agreed<Option extends keyof FlowOptions>(option: Option): FlowOptions[Option] {
    const stating = forms.filter(({ form }) => form[option] !== undefined);
    const [first, second] = distinct(stating.map(({ form }) => form[option]));
    const rival = second !== undefined && stating.find(({ form }) => form[option] === second);
    if (rival) {
      const fault = `"${option}" holds for all of "${target.spelling}", and is stated otherwise above`;
      faults.at([...rival.path, option], `${fault}; state it once`);
    }
    return first;
  }
  return {
    once: agreed("once"),
    unique: agreed("unique") ?? (agreed("sameSuffixAs") ? true : undefined),
    sameSuffixAs: agreed("sameSuffixAs"),
    maxLength: agreed("maxLength"),
    uniqueIn: agreed("uniqueIn"),
    empty: agreed("empty"),
    merge: agreed("merge"),
    keepUnmanaged: agreed("keepUnmanaged"),
    by: agreed("by"),
    flatten: agreed("flatten"),
    secret: agreed("secret"),
  };
}
