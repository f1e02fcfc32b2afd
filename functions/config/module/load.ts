import { createRequire, isBuiltin } from "node:module";
import { posix } from "node:path";
import { compileFunction } from "node:vm";
import { messageOf } from "../../model/errors.ts";
import { digestOf } from "../digest.ts";
import type { ModuleFunction, ModuleFunctions } from "./calls.ts";
import { type ModuleFiles, openFiles, type Packed } from "./files.ts";

// Node cannot do this loading: version 20 does not strip types, and its cache would hide an edit.

export interface LoadedModule {
  readonly functions: ModuleFunctions;
  /** Every file that it took. */
  readonly packed: Packed;
  readonly digest: string;
}

export const NO_MODULE: LoadedModule = { functions: new Map(), packed: [], digest: "" };

const RELATIVE = /^\.\.?\//;
const CALLABLE_NAME = /^[A-Za-z]\w*$/;
const requireBuiltin = createRequire(import.meta.url);

/** Runs a module and all that it imports. Throws an error that names the file at fault. */
export function loadModule(location: string, folder: string): LoadedModule {
  const loader = new Loader(openFiles(location, folder));
  const { exports, packed } = loader.load();
  const functions = Object.entries(exports).filter(isCallable);
  return {
    functions: new Map(functions),
    packed,
    digest: digestOf(packed.map(([, code]) => code)),
  };
}

function isCallable(entry: [string, unknown]): entry is [string, ModuleFunction] {
  const [name, value] = entry;
  return typeof value === "function" && name !== "default" && CALLABLE_NAME.test(name);
}

class Loader {
  readonly #files: ModuleFiles;
  readonly #started = new Map<string, { exports: object }>();
  readonly #packed: Packed = [];
  #done = false;

  constructor(files: ModuleFiles) {
    this.#files = files;
  }

  load(): { exports: object; packed: Packed } {
    const { entry } = this.#files;
    const exports = this.#exportsOf(entry);
    if (!exports)
      throw new Error(`there is no file ${entry}; its path starts at this file's folder`);
    this.#done = true;
    return { exports, packed: this.#packed };
  }

  #exportsOf(name: string): object | undefined {
    const started = this.#started.get(name);
    if (started) return started.exports;
    const code = this.#files.codeOf(name);
    if (code === undefined) return undefined;
    const module = { exports: {} };
    // Noted before it runs, so that files which import each other come to an end.
    this.#started.set(name, module);
    this.#packed.push([name, code]);
    try {
      const run = compileFunction(code, ["exports", "module", "require"], { filename: name });
      run(module.exports, module, (specifier: string) => this.#import(specifier, name));
    } catch (cause) {
      throw new Error(`${name}: ${messageOf(cause)}`, { cause });
    }
    return module.exports;
  }

  #import(specifier: string, importer: string): unknown {
    if (isBuiltin(specifier)) return requireBuiltin(specifier);
    // Such a file would be in no digest, and would not be deployed.
    if (this.#done) throw new Error(`import "${specifier}" at the top of ${importer}`);
    if (!RELATIVE.test(specifier)) {
      throw new Error(
        `cannot import "${specifier}"; import files by relative path, or Node's modules`,
      );
    }
    const path = posix.join(posix.dirname(importer), specifier);
    for (const name of [path, `${path.replace(/\.js$/, "")}.ts`, `${path}/index.ts`]) {
      const exports = this.#exportsOf(name);
      if (exports) return exports;
    }
    throw new Error(`there is no file "${specifier}" to import`);
  }
}
