import type { Value } from "../../model/values.ts";
import type { Condition, Formula } from "../rules.ts";
import type { Reader } from "../stated/part.ts";

export function formulaOf({ inputs, run }: Reader<readonly Value[]>): Formula {
  return { inputs, evaluate: run };
}

export function conditionOf(stated: Reader<boolean> | undefined): Condition | undefined {
  return stated && { inputs: stated.inputs, holds: stated.run };
}
