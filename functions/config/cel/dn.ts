import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import { childrenOf, descendantsOf } from "./syntax.ts";

const ESCAPE = "dnEscape";

/** The places in an expression where a DN is expected, apart from its result. */
export function dnArgumentsIn(ast: ASTNode): ASTNode[] {
  return descendantsOf(ast).flatMap((node) =>
    node.op === "rcall" && node.args[0] === "isWithin" ? node.args[2] : [],
  );
}

/**
 * In `"ou=" + department + ",dc=example"`, the department `Sales, East` must stay one value.
 * So each computed piece that follows `attribute=` is escaped; any other is taken to be a DN.
 */
export function escapeDnValues(ast: ASTNode, cel: Environment): void {
  /** Gives the node to use in this one's place, and whether its text ends inside a value. */
  function visit(node: ASTNode, inValue: boolean): [ASTNode, boolean] {
    if (node.op === "value") return [node, endsInValue(String(node.args), inValue)];
    if (node.op === "+") {
      const [left, between] = visit(node.args[0], inValue);
      const [right, after] = visit(node.args[1], between);
      node.args.splice(0, 2, left, right);
      return [node, after];
    }
    if (node.op === "?:") {
      const [yes, afterYes] = visit(node.args[1], inValue);
      const [no, afterNo] = visit(node.args[2], inValue);
      node.args.splice(1, 2, yes, no);
      return [node, afterYes || afterNo];
    }
    if (inValue) return [escaped(node, cel), true];
    for (const child of childrenOf(node)) visit(child, false);
    return [node, false];
  }
  visit(ast, false);
}

function endsInValue(literal: string, inValue: boolean): boolean {
  const separators = literal.replace(/\\./g, "").match(/[=,+]/g);
  return separators ? separators.at(-1) === "=" : inValue;
}

function escaped(node: ASTNode, cel: Environment): ASTNode {
  if (node.op === "rcall" && node.args[0] === ESCAPE) return node;
  const { ast: call } = cel.parse(`"".${ESCAPE}()`);
  if (call.op === "rcall") call.args[1] = node;
  return call;
}
