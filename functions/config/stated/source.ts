import { fact } from "../../model/facts.ts";
import { NO_VALUES, type Value } from "../../model/values.ts";
import { distinctValues, type Gives } from "../expression.ts";
import type { Path } from "../faults.ts";
import type { Constant, LongForm } from "../schema/values.ts";
import { type Context, withVariables } from "./context.ts";
import { fixed, statedExpression } from "./expressions.ts";
import { type Mention, nameOf, type Reader, type Use } from "./part.ts";

type Values = readonly Value[];

/** One `from`, `expr` or `value`, with its `default`. */
export interface Source extends Reader<Values> {
  readonly path: Path;
  /** As it is typed. */
  readonly label: string;
  /** The attribute that it copies as it is, with no default. */
  readonly copies?: Mention;
  /** The values that the file spells out, as `value` or `default`. */
  readonly constants: Values;
  /** It is `value: []`. */
  readonly clears: boolean;
}

/** What a value is for. */
export interface Purpose {
  readonly target: Mention;
  readonly gives?: Gives;
  readonly flatten?: boolean;
}

export function statedSource(
  form: LongForm,
  path: Path,
  purpose: Purpose,
  context: Context,
): Source {
  const { from, expr, value } = form;
  if ([from, expr, value].filter((source) => source !== undefined).length !== 1) {
    const fault = `"${purpose.target.spelling}" needs exactly one of "from", "expr" and "value"`;
    context.faults.at(path, fault);
  }
  const own = readerOf(form, path, purpose, context);
  const reader = withDefault(withVariables(own, context), constantValues(form.default));
  const constants = [...constantValues(value), ...constantValues(form.default)];
  return {
    ...reader,
    path,
    label: from ?? expr ?? constants.join(", "),
    copies: from !== undefined && reader === own ? own.uses[0] : undefined,
    constants,
    clears: value !== undefined && constants.length === 0,
  };
}

export function constantValues(constant: Constant = []): Values {
  return distinctValues([constant].flat().map(String));
}

function readerOf(
  { from, expr, value }: LongForm,
  path: Path,
  { target, gives = "text", flatten }: Purpose,
  context: Context,
): Reader<Values> {
  if (from !== undefined) {
    const use: Use = { kind: "attribute", spelling: from, path: [...path, "from"] };
    return copyOf(flatten ? fact.flattened(nameOf(use)) : nameOf(use), use);
  }
  if (expr === undefined) return fixed(constantValues(value));
  const typed = { source: expr, path: [...path, "expr"], target: target.spelling };
  return statedExpression(typed, gives, context);
}

function copyOf(name: string, use: Use): Reader<Values> {
  return {
    inputs: [name],
    uses: [use],
    meaning: { from: name },
    run: (attributes) => attributes[name] ?? NO_VALUES,
  };
}

function withDefault(reader: Reader<Values>, fallback: Values): Reader<Values> {
  if (fallback.length === 0) return reader;
  return {
    ...reader,
    meaning: [reader.meaning, { fallback }],
    run(attributes) {
      const values = reader.run(attributes);
      return values.length > 0 ? values : fallback;
    },
  };
}
