import { createRequire, isBuiltin } from "node:module";
import { posix } from "node:path";
import { messageOf } from "../../model/errors.ts";
import { digestOf } from "../digest.ts";
import type { ModuleFunction, ModuleFunctions } from "./calls.ts";
import { type ModuleFiles, openFiles, type Packed, runCode } from "./files.ts";

// Node cannot do this loading: version 20 does not strip types, and its cache would hide an edit.

export interface RunModule {
  readonly exports: object;
  /** Every file that it took. */
  readonly packed: Packed;
  /** The installed packages that it took. */
  readonly packages: readonly string[];
  /** Covers its files, and not its packages. */
  readonly digest: string;
}

export interface LoadedModule extends Pick<RunModule, "packed" | "digest"> {
  readonly functions: ModuleFunctions;
}

/** What stands in for some packages, by name. */
type Provided = Readonly<Record<string, object>>;

export const NO_MODULE: LoadedModule = { functions: new Map(), packed: [], digest: "" };

const RELATIVE = /^\.\.?\//;
const CALLABLE_NAME = /^[A-Za-z]\w*$/;
const requireBuiltin = createRequire(import.meta.url);

/** The module of the rules. It may import no package, since its digest must cover all that it does. */
export function loadModule(location: string, folder: string): LoadedModule {
  const { exports, packed, digest } = runModule(location, folder);
  return { functions: new Map(Object.entries(exports).filter(isCallable)), packed, digest };
}

/**
 * Runs a module and all that it imports: packages too, if some are `provided`. Throws an error that
 * names the file at fault.
 */
export function runModule(location: string, folder: string, provided?: Provided): RunModule {
  return new Loader(openFiles(location, folder), provided).load();
}

function isCallable(entry: [string, unknown]): entry is [string, ModuleFunction] {
  const [name, value] = entry;
  return typeof value === "function" && name !== "default" && CALLABLE_NAME.test(name);
}

class Loader {
  readonly #files: ModuleFiles;
  readonly #started = new Map<string, { exports: object }>();
  readonly #packed: Packed = [];
  readonly #packages = new Set<string>();
  readonly #provided: Provided | undefined;
  #done = false;

  constructor(files: ModuleFiles, provided?: Provided) {
    this.#files = files;
    this.#provided = provided;
  }

  load(): RunModule {
    const { entry } = this.#files;
    const exports = this.#exportsOf(entry);
    if (!exports)
      throw new Error(`there is no file ${entry}; its path starts at this file's folder`);
    this.#done = true;
    const digest = digestOf(this.#packed.map(([, code]) => code));
    return { exports, packed: this.#packed, packages: [...this.#packages], digest };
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
      runCode(name, code, module, (specifier) => this.#import(specifier, name));
    } catch (cause) {
      throw new Error(`${name}: ${messageOf(cause)}`, { cause });
    }
    return module.exports;
  }

  #import(specifier: string, importer: string): unknown {
    if (isBuiltin(specifier)) return requireBuiltin(specifier);
    // Such a file would be in no digest, and would not be deployed.
    if (this.#done) throw new Error(`import "${specifier}" at the top of ${importer}`);
    if (!RELATIVE.test(specifier)) return this.#importPackage(specifier);
    const path = posix.join(posix.dirname(importer), specifier);
    for (const name of [path, `${path.replace(/\.js$/, "")}.ts`, `${path}/index.ts`]) {
      const exports = this.#exportsOf(name);
      if (exports) return exports;
    }
    throw new Error(`there is no file "${specifier}" to import`);
  }

  #importPackage(name: string): unknown {
    const provided = this.#provided;
    if (!provided) {
      throw new Error(`cannot import "${name}"; import files by relative path, or Node's modules`);
    }
    if (Object.hasOwn(provided, name)) return provided[name];
    this.#packages.add(name);
    return this.#files.importPackage(name, (inner) => provided[inner] ?? requireBuiltin(inner));
  }
}
