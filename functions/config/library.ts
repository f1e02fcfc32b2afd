import type { Environment } from "@marcbachmann/cel-js";
import * as z from "zod";
import { messageOf } from "../model/errors.ts";
import { createEnvironment, isBuiltIn } from "./cel/environment.ts";
import { digestOf } from "./digest.ts";
import type { Faults } from "./faults.ts";
import { compileTables, type Tables } from "./functions/tables.ts";
import { type LoadedModule, loadModule, NO_MODULE } from "./module/load.ts";
import { type RunScript, scriptOf } from "./module/script.ts";

export { type ScriptShape, scriptFacts } from "./module/script.ts";

const name = z.string().min(1);

/** The keys at the top of the file that fill the library. */
export const librarySchema = {
  module: name.optional().describe("A TypeScript file whose exported functions the rules can call"),
  tables: z
    .record(name, z.record(name, z.union([z.string(), z.number(), z.boolean()])))
    .default({})
    .describe('Tables for lookup("table", key), by name; keys match in any letter case'),
};

/** What a topology adds to the language: its tables and its module. */
export interface Library {
  /** Covers both, wherever the module's files lie. */
  readonly digest: string;
  readonly moduleDigest: string;
  /** The functions that the module exports. */
  readonly names: readonly string[];
  readonly tables: Tables;
  readonly cel: Environment;
  /** Nothing if the module exports no such function. */
  script(name: string): RunScript | undefined;
}

/** Runs the module's top level. One that cannot be loaded is thrown at once, with the faults so far. */
export function loadLibrary(
  file: Partial<z.infer<z.ZodObject<typeof librarySchema>>>,
  origin: { readonly folder: string },
  faults: Faults,
): Library {
  const tables = compileTables(file.tables ?? {}, faults);
  const { functions, digest } = file.module
    ? moduleAt(file.module, origin.folder, faults)
    : NO_MODULE;
  const tableDigests = [...tables].map(([name, table]) => [name, table.digest]);
  return {
    digest: digestOf([digest, Object.fromEntries(tableDigests)]),
    moduleDigest: digest,
    names: [...functions.keys()],
    tables,
    cel: createEnvironment(tables, functions),
    script(name) {
      const run = functions.get(name);
      return run && scriptOf(name, run);
    },
  };
}

function moduleAt(location: string, folder: string, faults: Faults): LoadedModule {
  try {
    const module = loadModule(location, folder);
    const clash = [...module.functions.keys()].find(isBuiltIn);
    if (clash) throw new Error(`it exports ${clash}(), which is built in; rename that function`);
    return module;
  } catch (error) {
    faults.at(["module"], `the module cannot be loaded: ${messageOf(error)}`);
    // Going on would report every use of its functions as a further fault.
    throw faults.toError();
  }
}
