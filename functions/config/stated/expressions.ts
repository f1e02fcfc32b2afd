import { NO_VALUES, type Value } from "../../model/values.ts";
import {
  causeOf,
  compileCondition,
  compileExpression,
  type Dependent,
  type Gives,
} from "../expression.ts";
import type { Path } from "../faults.ts";
import type { Context } from "./context.ts";
import { distinct, type Part, type Reader, type Use } from "./part.ts";

/** An expression, and what its result is for. */
interface Typed {
  readonly source: string;
  readonly path: Path;
  readonly target: string;
}

export function statedExpression(
  typed: Typed,
  gives: Gives,
  context: Context,
): Reader<readonly Value[]> {
  try {
    const expression = compileExpression(typed.source, typed.target, gives, context.library);
    return { ...partOf(expression, typed.path), run: expression.evaluate };
  } catch (error) {
    const fault = `the expression for "${typed.target}" is wrong: ${causeOf(error)}`;
    context.faults.ofValue(typed.path, fault);
    return fixed(NO_VALUES);
  }
}

export function statedTest(typed: Typed, context: Context): Reader<boolean> {
  try {
    const test = compileCondition(typed.source, typed.target, context.library);
    return { ...partOf(test, typed.path), run: test.holds };
  } catch (error) {
    context.faults.ofValue(typed.path, `the condition is wrong: ${causeOf(error)}`);
    return fixed(false);
  }
}

export function fixed<Result>(result: Result): Reader<Result> {
  return { inputs: [], uses: [], meaning: { fixed: result }, run: () => result };
}

function partOf({ spellings, facts, borrows, meaning }: Dependent, path: Path): Part {
  const uses = [
    ...spellings.map((spelling): Use => ({ kind: "attribute", spelling, path })),
    ...facts.map((spelling): Use => ({ kind: "fact", spelling, path })),
    ...borrows.map(
      ({ reference, spelling }): Use => ({ kind: "borrowed", reference, spelling, path }),
    ),
  ];
  const attributes = spellings.map((spelling) => spelling.toLowerCase());
  return { inputs: distinct([...attributes, ...facts]), uses, meaning: { expr: meaning } };
}
