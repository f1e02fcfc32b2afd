import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Stage } from "aws-cdk-lib";
import type { Construct } from "constructs";
import type { HandlerName } from "../functions/handlers/lambda/deployment.ts";
import { writeHandlers } from "./handlers.ts";

/** The file of a function's handler, without its extension: `source-sync` for `SourceSync`. */
export function moduleOf(name: HandlerName): string {
  return name.replace(/\B[A-Z]/g, "-$&").toLowerCase();
}

export function bundleFolderOf(scope: Construct): string {
  return resolve(Stage.of(scope)?.outdir ?? tmpdir(), `bundle.${scope.node.addr}`);
}

/** Writes a bundle: its code, by default the engine's handlers, and the given texts by their paths. */
export function writeBundle(
  folder: string,
  files: ReadonlyMap<string, string>,
  writeCode = writeHandlers,
): void {
  rmSync(folder, { recursive: true, force: true });
  writeCode(folder);
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
