import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import { descendantsOf } from "./syntax.ts";

const BOUNDED = "boundedOfOurs";
const LARGEST_OPERAND = 50_000;
const LARGEST_ARGUMENT = 500;
const MULTIPLYING = ["replace", "replacePattern", "join"];

/**
 * A few operations can fill the memory faster than a timer stops them. This gives what makes those
 * of an expression refuse large operands.
 */
export function boundGrowth(cel: Environment): (ast: ASTNode) => void {
  cel.registerFunction(`${BOUNDED}(A, int): A`, withinBounds, { async: false });

  function bounded(node: ASTNode, most: number): ASTNode {
    const { ast: call } = cel.parse(`${BOUNDED}(0, ${most})`);
    if (call.op === "call") call.args[1][0] = node;
    return call;
  }

  return (ast) => {
    for (const { op, args } of descendantsOf(ast)) {
      if (op === "+") args.splice(0, 2, ...args.map((side) => bounded(side, LARGEST_OPERAND)));
      if (op !== "rcall" || !MULTIPLYING.includes(args[0])) continue;
      args[1] = bounded(args[1], LARGEST_OPERAND);
      args[2] = args[2].map((argument) => bounded(argument, LARGEST_ARGUMENT));
    }
  };
}

function withinBounds(operand: unknown, most: bigint): unknown {
  if (sizeOf(operand) <= most) return operand;
  throw new Error(`a trial does not build on more than ${most} characters`);
}

function sizeOf(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum, item) => sum + 1 + sizeOf(item), 0);
  return typeof value === "string" || value instanceof Uint8Array ? value.length : 0;
}
