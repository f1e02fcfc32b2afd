import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const FOLDER = "on-demand";

/** Builds the libraries that `config/on-demand.ts` expects beside any bundle that holds it. */
export function writeOnDemand(bundleFolder: string): void {
  buildSync({
    absWorkingDir: fileURLToPath(new URL(`../functions/config/${FOLDER}`, import.meta.url)),
    entryPoints: ["*.cjs"],
    outdir: join(bundleFolder, FOLDER),
    outExtension: { ".js": ".cjs" },
    bundle: true,
    minify: true,
    charset: "utf8",
    platform: "node",
    target: "node20.19",
    logLevel: "warning",
  });
}
