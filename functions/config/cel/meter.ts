import type { ASTNode } from "@marcbachmann/cel-js";
import { spendOn, spendSteps } from "../functions/allowance.ts";
import { dateMethods } from "../functions/dates.ts";
import { withUsualMethodNames } from "./environment.ts";
import { childrenOf, descendantsOf } from "./syntax.ts";

const LONGEST = 50_000;
const DEEPEST = 1000;
const BUILDERS = new Set(["call", "rcall", "+", "list", "map"]);
/** An error takes this long to make, and `exists`, `all`, `||` and `&&` go on after one. */
const STEPS_OF_A_FAILURE = 200;
const STEPS_OF_A_DATE = 100;
const STEPS_OF_A_GETTER = 1000;

type Evaluate = (evaluator: unknown, node: unknown, context: unknown) => unknown;

/** What the library keeps on a node, and leaves out of its types. */
interface Meta {
  evaluate: Evaluate;
  readonly alternate?: { readonly meta: Meta };
  readonly macro?: { evaluate: Evaluate };
}

export function checkLength(source: string): void {
  if (source.length <= LONGEST) return;
  throw new Error(`it has more than ${LONGEST} characters; use a table, or a module's function`);
}

/** The parser limits brackets, but `a || b || c` is a tree too, as deep as it is long. */
export function checkDepth(ast: ASTNode): void {
  let level = [ast];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > DEEPEST) {
      throw new Error(`it has more than ${DEEPEST} operators in a row; use a list or a table`);
    }
    level = level.flatMap(childrenOf);
  }
}

/**
 * Has every node spend from the allowance. The library counts nothing and has no hook, so this wraps
 * what it evaluates in a node's place: a macro's expansion, or else the node's own operator.
 */
export function meter(ast: ASTNode): void {
  for (const node of descendantsOf(ast)) {
    const meta: Meta = Reflect.get(node, "meta");
    const target = meta.alternate?.meta ?? meta.macro ?? meta;
    target.evaluate = metered(target.evaluate, stepsOf(node), BUILDERS.has(node.op));
  }
}

function metered(evaluate: Evaluate, steps: number, isNew: boolean): Evaluate {
  return (evaluator, node, context) => {
    spendSteps(steps);
    let result: unknown;
    try {
      result = evaluate(evaluator, node, context);
    } catch (error) {
      spendSteps(STEPS_OF_A_FAILURE);
      throw error;
    }
    spendOn(result, isNew);
    return result;
  };
}

function stepsOf(node: ASTNode): number {
  if (node.op !== "rcall") return 1;
  const name = withUsualMethodNames(node.args[0]);
  // The library's getters, such as `getHours(zone)`, set up a calendar for each call.
  return name.startsWith("get")
    ? STEPS_OF_A_GETTER
    : Object.hasOwn(dateMethods, name)
      ? STEPS_OF_A_DATE
      : 1;
}
