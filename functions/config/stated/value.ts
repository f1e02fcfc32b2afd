import { type Attributes, NO_VALUES, type Value } from "../../model/values.ts";
import type { Path } from "../faults.ts";
import type { LongForm, ValueSettings } from "../schema/values.ts";
import { checkReachable, type StatedCondition, statedWhen } from "./condition.ts";
import { type Context, remembering } from "./context.ts";
import { itemsAt, keyAt, type Mention, nameOf, type Reader, whole } from "./part.ts";
import { type Purpose, type Source, statedSource } from "./source.ts";

export interface StatedValue extends Reader<readonly Value[]> {
  /** The attribute or setting that receives it. */
  readonly target: Mention;
  /** Absent if it always does. Where it does not, it has no values. */
  applies?(attributes: Attributes): boolean;
  /** All its alternatives. */
  readonly sources: readonly Source[];
}

export interface Branch {
  readonly when?: StatedCondition;
  readonly value?: StatedValue;
}

export interface PlacedForm {
  readonly form: LongForm;
  readonly path: Path;
}

export function statedValue(
  settings: ValueSettings,
  purpose: Purpose,
  context: Context,
): StatedValue {
  const { target } = purpose;
  const branches = formsAt(target.path, settings).map(({ form, path }) => {
    const source = statedSource(form, path, purpose, context);
    const { inputs, uses, meaning, run } = source;
    const value = { inputs, uses, meaning, run, target, sources: [source] };
    return { when: statedWhen(form.when, path, context), value, path };
  });
  checkReachable(branches, context.faults);
  return firstMatch(branches, target);
}

/** The value of each key of the map at `path`. */
export function statedValues(
  settings: Readonly<Record<string, ValueSettings>>,
  path: Path,
  context: Context,
): StatedValue[] {
  return Object.entries(settings).map(([key, value]) =>
    statedValue(value, { target: keyAt(path, key) }, context),
  );
}

/** The context in which these variables are known. Each sees those before it. */
export function withLet(
  settings: Readonly<Record<string, ValueSettings>>,
  path: Path,
  outer: Context,
): Context {
  let context = outer;
  for (const [key, value] of Object.entries(settings)) {
    const target = keyAt(path, key);
    const variable = remembering(statedValue(value, { target }, context));
    context = { ...outer, variables: new Map(context.variables).set(nameOf(target), variable) };
  }
  return context;
}

export function formsAt(path: Path, settings: ValueSettings | undefined): PlacedForm[] {
  return itemsAt(path, settings).map(({ item, path }) => ({
    form: typeof item === "string" ? { from: item } : item,
    path,
  }));
}

/** The value of the first branch whose condition holds. */
export function firstMatch(branches: readonly Branch[], target: Mention): StatedValue {
  const [first] = branches;
  if (first?.value && !first.when) return first.value;

  const chosen = (attributes: Attributes) =>
    branches.find(({ when }) => when?.run(attributes) ?? true)?.value;
  const always =
    branches.some(({ when }) => !when) && branches.every(({ value }) => value && !value.applies);
  function applies(attributes: Attributes): boolean {
    const value = chosen(attributes);
    return value !== undefined && (value.applies?.(attributes) ?? true);
  }
  return {
    // Values first, so that the first input of a copy is the attribute that it copies.
    ...whole([...branches.map(({ value }) => value), ...branches.map(({ when }) => when)]),
    target,
    sources: branches.flatMap(({ value }) => value?.sources ?? []),
    applies: always ? undefined : applies,
    run: (attributes) => chosen(attributes)?.run(attributes) ?? NO_VALUES,
  };
}

/** The attributes that its alternatives copy as they are. */
export function copiedBy({ sources }: StatedValue): Mention[] {
  return sources.flatMap(({ copies }) => copies ?? []);
}

/** The one attribute that it copies as it is, if that is all that it does. */
export function plainCopyOf(value: StatedValue): Mention | undefined {
  const [first] = copiedBy(value);
  const isPlain = ({ copies }: Source) => first && copies && nameOf(copies) === nameOf(first);
  return value.sources.every(isPlain) ? first : undefined;
}

/** Whether its values, and not just its conditions, come from this attribute. */
export function drawsOn({ sources }: StatedValue, attribute: string): boolean {
  return sources.some(({ inputs }) => inputs.includes(attribute));
}
