import type { ASTNode } from "@marcbachmann/cel-js";
import { nameFault } from "../names.ts";
import { READERS, type Reader } from "./readers.ts";

/** A place in an expression that reads an attribute or a fact. */
export interface Read {
  /** The reader's. A bare name is short for `attribute`. */
  readonly name: string;
  readonly reader: Reader;
  readonly spellings: readonly string[];
  readonly start: number;
  readonly end: number;
}

// Each of these binds its first argument as a variable.
const LIST_MACROS = new Set(["all", "exists", "exists_one", "filter", "map"]);
const COUNTS = ["nothing", "one name in quotes", "two names in quotes"];

/** In source order. */
export function readsIn(node: ASTNode, bound: readonly string[] = []): Read[] {
  if (node.op === "id")
    return bound.includes(node.args) ? [] : readOf("attribute", [node.args], node);
  if (node.op === "call" && READERS.has(node.args[0])) {
    return readOf(node.args[0], node.args[1].map(literalText), node);
  }
  const binding = bindingOf(node);
  const outside = binding?.outside ?? childrenOf(node);
  return [
    ...outside.flatMap((child) => readsIn(child, bound)),
    ...(binding?.inside.flatMap((child) => readsIn(child, [...bound, binding.name])) ?? []),
  ];
}

function readOf(
  name: string,
  given: readonly (string | undefined)[],
  { start, end }: ASTNode,
): Read[] {
  const reader = READERS.get(name);
  if (!reader) return [];
  const spellings = given.flatMap((spelling) => spelling || []);
  const { example } = reader;
  if (given.length !== example.length || spellings.length !== example.length) {
    const shown = example.map((word) => `"${word}"`).join(", ");
    throw new Error(`${name}() takes ${COUNTS[example.length]}, as in ${name}(${shown})`);
  }
  const fault = spellings.map(nameFault).find(Boolean);
  if (fault) throw new Error(fault);
  return [{ name, reader, spellings, start, end }];
}

export function literalText(node: ASTNode | undefined): string | undefined {
  return node?.op === "value" && typeof node.args === "string" ? node.args : undefined;
}

export function descendantsOf(node: ASTNode): ASTNode[] {
  const found = [];
  const waiting = [node];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    found.push(next);
    waiting.push(...childrenOf(next).toReversed());
  }
  return found;
}

/** Plain data, equal for equal trees. The library's `serialize` drops brackets that matter. */
export function structureOf(node: ASTNode): unknown {
  if (node.op === "value") return [typeof node.args, String(node.args)];
  const names = [node.args].flat().filter((part) => typeof part === "string");
  return [node.op, ...names, ...childrenOf(node).map(structureOf)];
}

/** The variable that a macro binds, with the operands that see it and those that do not. */
function bindingOf(node: ASTNode) {
  if (node.op !== "rcall") return undefined;
  const [method, receiver, [variable, ...rest]] = node.args;
  if (variable?.op !== "id") return undefined;
  if (LIST_MACROS.has(method)) return { name: variable.args, outside: [receiver], inside: rest };
  if (method !== "bind" || receiver.args !== "cel") return undefined;
  return { name: variable.args, outside: rest.slice(0, 1), inside: rest.slice(1) };
}

export function childrenOf(node: ASTNode): readonly ASTNode[] {
  switch (node.op) {
    case "value":
    case "id":
      return [];
    case "!_":
    case "-_":
      return [node.args];
    case ".":
    case ".?":
      return [node.args[0]];
    case "call":
      return node.args[1];
    case "rcall":
      return [node.args[1], ...node.args[2]];
    case "map":
      return node.args.flat();
    default:
      return node.args;
  }
}
