import { type ASTNode, Environment } from "@marcbachmann/cel-js";
import { parseIsoDate } from "../../model/calendar.ts";
import { METHODS } from "../functions/catalogue.ts";
import { lookup, type Tables } from "../functions/tables.ts";
import { callFromExpression, type ModuleFunctions } from "../module/calls.ts";
import { READERS } from "./readers.ts";
import { descendantsOf } from "./syntax.ts";

// The library lets no function be replaced, so our methods go by other names and calls are pointed
// at them.
const SUFFIX = "OfOurs";
const SYNCHRONOUS = { async: false };
const MOST_ARGUMENTS = 8;
const TIMESTAMP = "timestamp";

export const LOOKUP = "lookup";

/** CEL with our methods, a topology's tables and its module's functions. */
export function createEnvironment(tables: Tables, functions: ModuleFunctions): Environment {
  // What the module gives has no type until it runs, and must be able to share a list with text.
  const cel = new Environment({ homogeneousAggregateLiterals: false });
  const register = (signature: string, run: (...operands: never[]) => unknown) =>
    cel.registerFunction(signature, run, SYNCHRONOUS);

  for (const [name, { on, takes = [], optional, gives, run }] of METHODS) {
    for (const parameters of optional ? [takes, [...takes, optional]] : [takes]) {
      const types = parameters.map(({ type }) => type).join(", ");
      register(`${on}.${name}${SUFFIX}(${types}): ${gives}`, run);
    }
  }
  for (const types of ["string, string", "string, string, string"]) {
    register(`${LOOKUP}(${types}): string`, lookup.bind(undefined, tables));
  }
  register(`${TIMESTAMP}${SUFFIX}(dyn): google.protobuf.Timestamp`, timestamp);
  for (const [name, run] of functions) {
    for (let count = 0; count <= MOST_ARGUMENTS; count++) {
      const types = Array(count).fill("dyn").join(", ");
      register(`${name}(${types}): dyn`, (...operands) => callFromExpression(name, run, operands));
    }
  }
  return cel;
}

/** The library's own leaves text to `Date`, which guesses at day, month and zone. */
function timestamp(given: string | bigint): Date {
  if (typeof given === "bigint") return new Date(Number(given) * 1000);
  const { wall, offset = 0 } = parseIsoDate(given);
  return new Date(wall - offset);
}

/** Whether a module's function would clash with one that every expression has. */
export function isBuiltIn(name: string): boolean {
  return name === LOOKUP || namesIn(new Environment(), "call").includes(name);
}

/** What can be called as `name(…)`, or as `value.name(…)`. */
export function namesIn(cel: Environment, style: "call" | "rcall"): string[] {
  const names = cel
    .getDefinitions()
    .functions.filter(({ receiverType }) => Boolean(receiverType) === (style === "rcall"))
    .map(({ name }) => withUsualMethodNames(name));
  return [...new Set(style === "call" ? [...READERS.keys(), ...names] : names)];
}

export function useOurMethods(ast: ASTNode): void {
  for (const node of descendantsOf(ast)) {
    if (node.op === "rcall" && METHODS.has(node.args[0])) node.args[0] += SUFFIX;
    if (node.op === "call" && node.args[0] === TIMESTAMP) node.args[0] += SUFFIX;
  }
}

export function withUsualMethodNames(message: string): string {
  return message.replaceAll(SUFFIX, "");
}
