import { isPromise } from "node:util/types";
import { messageOf } from "../../model/errors.ts";
import { textOf } from "../cel/results.ts";

export type ModuleFunction = (...operands: unknown[]) => unknown;
export type ModuleFunctions = ReadonlyMap<string, ModuleFunction>;

/** Throws an error that names the function. */
export function callFromExpression(
  name: string,
  run: ModuleFunction,
  operands: readonly unknown[],
): unknown {
  try {
    const result = settled(run(...operands.map(fromCel)));
    return Array.isArray(result) ? Array.from(result, toCel) : toCel(result);
  } catch (cause) {
    throw new Error(`${name}() failed: ${messageOf(cause)}`, { cause });
  }
}

export function settled(result: unknown): unknown {
  if (!isPromise(result)) return result;
  // Left alone, its rejection would end the process.
  result.catch(() => {});
  throw new Error("it gave a promise; make it synchronous");
}

/** A list is copied, so that a function which sorts it does not change the object. */
function fromCel(operand: unknown): unknown {
  if (Array.isArray(operand)) return operand.map(fromCel);
  if (typeof operand === "bigint") {
    if (Number.isSafeInteger(Number(operand))) return Number(operand);
    throw new Error(`${operand} is too large for a JavaScript number; pass it as text`);
  }
  if (["string", "number", "boolean"].includes(typeof operand)) return operand;
  throw new Error("it can be given only text, numbers, booleans and lists");
}

function toCel(result: unknown): unknown {
  const text = textOf(result);
  return Number.isSafeInteger(result) ? BigInt(text) : result;
}
