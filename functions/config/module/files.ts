import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { compileFunction } from "node:vm";
import * as z from "zod";
import { messageOf } from "../../model/errors.ts";
import { onDemand } from "../on-demand.ts";

/** A module's files, named by their paths from the folder of the first, with `/` between steps. */
export interface ModuleFiles {
  readonly entry: string;
  /** As CommonJS. Nothing if there is no such file. */
  codeOf(name: string): string | undefined;
  /** `require` gives a bundled package what the bundle does not hold. */
  importPackage(name: string, require: Require): unknown;
}

export type Require = (specifier: string) => unknown;

/** Each file's name and code, the entry first. */
export type Packed = z.infer<typeof packedSchema>;

const packedSchema = z.array(z.tuple([z.string(), z.string()]));
const PACKED = "data:application/json;base64,";
/** The name under which the bundle of a module's packages is packed. No file can have it. */
const PACKAGES = "/packages";

export function isPacked(location: string): boolean {
  return location.startsWith(PACKED);
}

/** `location` is a path, or the whole module as `packedLocation` gives it. */
export function openFiles(location: string, folder: string): ModuleFiles {
  if (isPacked(location)) return unpack(location);
  const path = resolve(folder, location);
  return {
    entry: basename(path),
    codeOf: (name) => compileFile(name, join(dirname(path), name)),
    importPackage: (name) => importInstalled(name, path),
  };
}

/**
 * A value for `module` that needs no file, and so can travel inside the topology file. `packages`
 * is code that exports a function to load each.
 */
export function packedLocation(packed: Packed, packages?: string): string {
  const all = packages === undefined ? packed : [...packed, [PACKAGES, packages]];
  return PACKED + Buffer.from(JSON.stringify(all)).toString("base64");
}

/** Runs CommonJS code. */
export function runCode(
  filename: string,
  code: string,
  module: { exports: object },
  require: Require,
) {
  const run = compileFunction(code, ["exports", "module", "require"], { filename });
  run(module.exports, module, require);
}

function unpack(location: string): ModuleFiles {
  const json = Buffer.from(location.slice(PACKED.length), "base64").toString();
  const packed = packedSchema.parse(JSON.parse(json));
  const codes = new Map(packed);
  let bundle: { exports: Record<string, () => unknown> } | undefined;
  return {
    entry: packed[0]?.[0] ?? "",
    codeOf: (name) => codes.get(name),
    importPackage(name, require) {
      if (!bundle) {
        bundle = { exports: {} };
        runCode(PACKAGES, codes.get(PACKAGES) ?? "", bundle, require);
      }
      const load = bundle.exports[name];
      if (!load) throw new Error(`the package "${name}" was not deployed; import it at the top`);
      return load();
    },
  };
}

function importInstalled(name: string, importer: string): unknown {
  try {
    return createRequire(importer)(name);
  } catch (cause) {
    // The further lines list the files that led to it.
    const reason = messageOf(cause).split("\n")[0];
    throw new Error(`cannot import "${name}" (${reason}); is it installed beside the module?`, {
      cause,
    });
  }
}

function compileFile(name: string, path: string): string | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  // The digest must not depend on how a checkout ends its lines.
  const source = new TextDecoder().decode(readFileSync(path)).replaceAll("\r\n", "\n");
  try {
    return name.endsWith(".json") ? jsonAsCode(source) : stripTypes(source);
  } catch (cause) {
    throw new Error(`${name}: ${messageOf(cause)}`, { cause });
  }
}

function stripTypes(source: string): string {
  const { transform } = onDemand("sucrase");
  return transform(source, { transforms: ["typescript", "imports"], disableESTransforms: true })
    .code;
}

function jsonAsCode(source: string): string {
  return `module.exports = JSON.parse(${JSON.stringify(source)});`;
}
