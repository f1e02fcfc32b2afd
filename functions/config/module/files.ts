import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../../model/errors.ts";
import { onDemand } from "../on-demand.ts";

/** A module's files, named by their paths from the folder of the first, with `/` between steps. */
export interface ModuleFiles {
  readonly entry: string;
  /** As CommonJS. Nothing if there is no such file. */
  codeOf(name: string): string | undefined;
}

/** Each file's name and code, the entry first. */
export type Packed = z.infer<typeof packedSchema>;

const packedSchema = z.array(z.tuple([z.string(), z.string()]));
const PACKED = "data:application/json;base64,";

/** `location` is a path, or the whole module as `packedLocation` gives it. */
export function openFiles(location: string, folder: string): ModuleFiles {
  if (location.startsWith(PACKED)) return unpack(location);
  const path = resolve(folder, location);
  return { entry: basename(path), codeOf: (name) => compileFile(name, join(dirname(path), name)) };
}

/** A value for `module` that needs no file, and so can travel inside the topology file. */
export function packedLocation(packed: Packed): string {
  return PACKED + Buffer.from(JSON.stringify(packed)).toString("base64");
}

function unpack(location: string): ModuleFiles {
  const json = Buffer.from(location.slice(PACKED.length), "base64").toString();
  const packed = packedSchema.parse(JSON.parse(json));
  const codes = new Map(packed);
  return { entry: packed[0]?.[0] ?? "", codeOf: (name) => codes.get(name) };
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
