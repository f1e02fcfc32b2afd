import { ObjectError } from "../model/errors.ts";
import type { Attributes, Value } from "../model/values.ts";
import { causeOf, compileProgram, type Gives, type Program } from "./cel/program.ts";
import type { Borrow } from "./cel/readers.ts";
import { valuesOf } from "./cel/results.ts";
import type { Library } from "./library.ts";

export { causeOf, type Gives } from "./cel/program.ts";
export { distinctValues } from "./cel/results.ts";

/** What an expression depends on. */
export interface Dependent {
  /** The attributes that it reads, as it spells them: in `old()` too, and the first in `ref()`. */
  readonly spellings: readonly string[];
  /** By their names in `model/facts.ts`. */
  readonly facts: readonly string[];
  readonly borrows: readonly Borrow[];
  /** Covers the tables and the module that it uses, but not spacing or the case of names. */
  readonly meaning: unknown;
}

export interface Expression extends Dependent {
  evaluate(attributes: Attributes): readonly Value[];
}

export interface Test extends Dependent {
  holds(attributes: Attributes): boolean;
}

const USABLE_RESULT = /^(list|(list<)?(string|int|uint|double|bool|dyn|T)>?)$/;

/** `target` is what the result is for, to name in errors. Throws what `causeOf` can put into words. */
export function compileExpression(
  source: string,
  target: string,
  gives: Gives,
  library: Library,
): Expression {
  const program = compileProgram(source, gives, library);
  if (!USABLE_RESULT.test(program.type)) {
    throw new Error(
      `it gives ${program.type}; make it give text, a number, a boolean or a list of them`,
    );
  }
  return { ...dependentOf(program), evaluate: running(program, valuesOf, source, target) };
}

/** As `compileExpression`. What the module's functions give is known only when they run. */
export function compileCondition(source: string, target: string, library: Library): Test {
  const program = compileProgram(source, "text", library);
  if (program.type !== "bool" && program.type !== "dyn") {
    throw new Error(
      `it gives ${program.type}; make it give true or false, as in status == "active"`,
    );
  }
  return { ...dependentOf(program), holds: running(program, truthOf, source, target) };
}

function dependentOf({ sources, meaning }: Program): Dependent {
  return {
    spellings: sources.flatMap(({ spelling }) => spelling ?? []),
    facts: [...new Set(sources.flatMap(({ fact }) => fact ?? []))],
    borrows: sources.flatMap(({ borrow }) => borrow ?? []),
    meaning,
  };
}

function running<Result>(
  { run }: Program,
  convert: (result: unknown) => Result,
  source: string,
  target: string,
): (attributes: Attributes) => Result {
  return (attributes) => {
    try {
      return convert(run(attributes));
    } catch (cause) {
      const message = `Cannot compute ${target} from \`${source.trim()}\`: ${causeOf(cause)}`;
      throw new ObjectError(message, { cause });
    }
  };
}

function truthOf(result: unknown): boolean {
  if (typeof result === "boolean") return result;
  throw new Error("the result is neither true nor false");
}
