import { runInNewContext } from "node:vm";
import * as z from "zod";
import type { Attributes, Value } from "../model/values.ts";
import { boundGrowth } from "./cel/bounds.ts";
import { causeOf, compileProgram } from "./cel/program.ts";
import { valuesOf } from "./cel/results.ts";
import { Faults } from "./faults.ts";
import { librarySchema, loadLibrary } from "./library.ts";
import type { Topology } from "./topology.ts";

const MOST_MS = 200;

export interface Tried {
  readonly values?: readonly Value[];
  readonly fault?: string;
  /** The attributes that it reads. */
  readonly spellings: readonly string[];
}

/**
 * Evaluates an expression that is not from the file, within bounds of time and size. It has the
 * tables as they are typed, and not the module, so it cannot reach the environment.
 */
export function tryExpression(topology: Topology, source: string, attributes: Attributes): Tried {
  const { tables } = z.object({ tables: librarySchema.tables }).parse(topology.asTyped());
  const library = loadLibrary({ tables }, { folder: "." }, new Faults(topology.name));
  const prepare = boundGrowth(library.cel);
  let spellings: string[] = [];
  try {
    const { sources, run } = compileProgram(source, "text", library, prepare);
    spellings = sources.flatMap(({ spelling }) => spelling ?? []);
    const evaluate = () => valuesOf(run(attributes));
    // This is for its timer, which stops even a loop. CEL itself can reach nothing.
    return { values: runInNewContext("evaluate()", { evaluate }, { timeout: MOST_MS }), spellings };
  } catch (error) {
    const isLate = Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    return { fault: isLate ? `it takes more than ${MOST_MS} ms` : causeOf(error), spellings };
  }
}
