import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import { build } from "esbuild";
import { writeOnDemand } from "../infra/on-demand.ts";
import { NODE_BUNDLE } from "./node-bundle.ts";

await rm("dist", { recursive: true, force: true });
await build({
  ...NODE_BUNDLE,
  entryPoints: {
    rejoin: "cli/rejoin.ts",
    index: "functions/index.ts",
    testing: "functions/testing/index.ts",
  },
  outdir: "dist",
  splitting: true,
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
});
writeOnDemand(resolve("dist"));
