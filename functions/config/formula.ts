import { type Attributes, NO_VALUES, type Value } from "../model/values.ts";
import { causeOf, type Gives } from "./cel-program.ts";
import { compileExpression, distinctValues, type Expression } from "./expression.ts";
import type { Faults, Path } from "./faults.ts";
import type { ValueSettings } from "./file-schema.ts";
import type { Formula } from "./rules.ts";

/** An attribute's name at one place in the file. */
export interface Mention {
  readonly spelling: string;
  readonly path: Path;
}

/** One value of the file, compiled, with what the checks and digests need to know about it. */
export interface StatedValue {
  /** The attribute or setting that receives it. */
  readonly target: Mention;
  readonly formula: Formula;
  readonly mentions: readonly Mention[];
  /** Copies one attribute and has no default. */
  readonly plainCopy: boolean;
  /** The values that the file spells out, as `value` or `default`. */
  readonly constants: readonly Value[];
  readonly once: boolean;
  readonly unique: boolean;
  readonly meaning: unknown;
}

type LongForm = Exclude<ValueSettings, string>;
type Source = Expression & { readonly key: "from" | "expr" | "value" };

export function compileValue(
  settings: ValueSettings,
  target: Mention,
  faults: Faults,
  gives: Gives = "text",
): StatedValue {
  const stated = typeof settings === "string" ? { from: settings } : settings;
  const source = compileSource(stated, target, faults, gives);
  const fallback = constantValues(stated.default);
  return {
    target,
    formula: {
      inputs: [...new Set(source.spellings.map((spelling) => spelling.toLowerCase()))],
      evaluate: fallback.length > 0 ? withDefault(source.evaluate, fallback) : source.evaluate,
    },
    mentions: source.spellings.map((spelling) => ({
      spelling,
      path: [...target.path, source.key],
    })),
    plainCopy: source.key === "from" && stated.default === undefined,
    constants: [...constantValues(stated.value), ...fallback],
    once: Boolean(stated.once || stated.unique),
    unique: Boolean(stated.unique),
    meaning: [source.key, source.meaning, fallback],
  };
}

export function constantValues(constant: LongForm["value"] = []): readonly Value[] {
  return distinctValues([constant].flat().map(String));
}

function compileSource(
  { from, expr, value }: LongForm,
  target: Mention,
  faults: Faults,
  gives: Gives,
): Source {
  if ([from, expr, value].filter((source) => source !== undefined).length !== 1) {
    faults.at(target.path, `"${target.spelling}" needs exactly one of "from", "expr" and "value"`);
  }
  if (from !== undefined) return copyOf(from);
  if (expr === undefined) return constantOf(constantValues(value));
  try {
    return { key: "expr", ...compileExpression(expr, target.spelling, gives) };
  } catch (error) {
    const fault = `the expression for "${target.spelling}" is wrong: ${causeOf(error)}`;
    faults.ofValue([...target.path, "expr"], fault);
    return constantOf(NO_VALUES);
  }
}

function copyOf(spelling: string): Source {
  const name = spelling.toLowerCase();
  const evaluate = (attributes: Attributes) => attributes[name] ?? NO_VALUES;
  return { key: "from", spellings: [spelling], meaning: [name], evaluate };
}

function constantOf(values: readonly Value[]): Source {
  return { key: "value", spellings: [], meaning: values, evaluate: () => values };
}

function withDefault(
  evaluate: Formula["evaluate"],
  fallback: readonly Value[],
): Formula["evaluate"] {
  return (attributes) => {
    const values = evaluate(attributes);
    return values.length > 0 ? values : fallback;
  };
}
