import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { APP_FOLDER } from "../functions/handlers/lambda/deployment.ts";
import { writeOnDemand } from "./on-demand.ts";

/** Bundled CommonJS libraries still require Node's own modules. */
export const REQUIRE_BANNER =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

/**
 * Builds every handler into one folder, split so that each loads only the code it runs. The package
 * has neither the source nor esbuild, so there `prebuilt-handlers.ts` takes this file's place.
 */
export function writeHandlers(folder: string): void {
  buildHandlers("../functions/handlers", folder);
}

/** The console has a bundle of its own, so that no other function carries or loads any of it. */
export function writeConsole(folder: string): void {
  buildHandlers("../console/handlers", folder);
  cpSync(new URL("../dist/console", import.meta.url), join(folder, APP_FOLDER), {
    recursive: true,
  });
}

function buildHandlers(source: string, folder: string): void {
  buildSync({
    // Chunks are named by a hash that covers their sources' paths from here.
    absWorkingDir: fileURLToPath(new URL(source, import.meta.url)),
    entryPoints: ["*.ts"],
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    minify: true,
    keepNames: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // The AWS SDK is bundled, so that the tested version runs. Only its ES modules can be pruned.
    mainFields: ["module", "main"],
    banner: { js: REQUIRE_BANNER },
    logLevel: "warning",
  });
  writeOnDemand(folder);
}
