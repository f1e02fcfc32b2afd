import type { BuildOptions, Plugin } from "esbuild";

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

/** How code that runs the workflow in its own process is bundled. */
export const NODE_BUNDLE = {
  bundle: true,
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
} satisfies BuildOptions;
