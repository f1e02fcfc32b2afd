import type { ASTNode } from "@marcbachmann/cel-js";
import { METHODS } from "../functions/catalogue.ts";
import { tableNamed } from "../functions/tables.ts";
import type { Library } from "../library.ts";
import { suggestion } from "../nearest.ts";
import { LOOKUP, namesIn } from "./environment.ts";
import { descendantsOf, literalText } from "./syntax.ts";

type Call = Extract<ASTNode, { op: "call" | "rcall" }>;

/** Throws at an unknown function, and at a pattern, format, zone or locale that cannot work. */
export function checkCalls(ast: ASTNode, library: Library): void {
  const checked = new Set<string>();
  for (const call of callsIn(ast)) {
    const name = `${call.op} ${call.args[0]}`;
    if (!checked.has(name)) checkName(call, library);
    checked.add(name);
    if (call.op === "rcall") checkLiterals(call.args[0], call.args[2]);
  }
}

/** The digests of the tables and the module, for each call that uses one. */
export function dependenciesOf(ast: ASTNode, library: Library): string[] {
  return callsIn(ast).flatMap((call) => {
    if (call.op !== "call") return [];
    const [name, [first]] = call.args;
    if (library.names.includes(name)) return library.moduleDigest;
    if (name !== LOOKUP) return [];
    const table = literalText(first);
    if (table !== undefined) return tableNamed(table, library.tables).digest;
    throw new Error(`${LOOKUP}() takes a table's name in quotes, as in ${LOOKUP}("countries", c)`);
  });
}

function callsIn(ast: ASTNode): Call[] {
  return descendantsOf(ast).filter((node) => node.op === "call" || node.op === "rcall");
}

function checkName({ op, args: [name] }: Call, { cel }: Library): void {
  const known = namesIn(cel, op);
  if (known.includes(name)) return;
  if (namesIn(cel, op === "call" ? "rcall" : "call").includes(name)) {
    throw new Error(
      `write ${op === "call" ? `value.${name}(…)` : `${name}(…), with no dot before it`}`,
    );
  }
  throw new Error(`there is no function "${name}"; ${suggestion(name, known)}`);
}

function checkLiterals(name: string, given: readonly ASTNode[]): void {
  const { takes = [], optional } = METHODS.get(name) ?? {};
  for (const [index, parameter] of [...takes, optional].entries()) {
    const text = literalText(given[index]);
    if (text !== undefined) parameter?.check?.(text);
  }
}
