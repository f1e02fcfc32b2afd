import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { writeOnDemand } from "../infra/on-demand.ts";

// The state machine library calls real AWS for a task that has no local handler, and loads the SDK
// and a validator at start-up. The command needs neither, so they are left out of its bundle.
const withoutRemoteTasks: Plugin = {
  name: "without-remote-tasks",
  setup(bundler) {
    bundler.onResolve({ filter: /^(@aws-sdk\/|asl-validator$)/ }, ({ path, importer }) =>
      importer.includes("aws-local-stepfunctions") ? { path, namespace: "absent" } : undefined,
    );
    bundler.onLoad({ filter: /.*/, namespace: "absent" }, () => ({
      contents: "module.exports = {}",
    }));
  },
};

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    rejoin: "cli/rejoin.ts",
    index: "functions/index.ts",
    testing: "functions/testing/index.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: ["lmdb"],
  plugins: [withoutRemoteTasks],
  // Bundled CommonJS libraries still require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});
writeOnDemand(resolve("dist"));
