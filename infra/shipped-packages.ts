import { createRequire } from "node:module";
import { messageOf } from "../functions/model/errors.ts";

/** Where Lambda puts a function's code. Packages often ask where they are, and seldom mind. */
const HERE = "/var/task";

/** One CommonJS file that exports, for each of these packages, a function that loads it. */
export function bundlePackages(
  names: readonly string[],
  folder: string,
  provided: string[],
): string {
  const loaders = names
    .map((name) => JSON.stringify(name))
    .map((it) => `${it}: () => require(${it})`);
  const { outputFiles } = loadBundler().buildSync({
    stdin: { contents: `module.exports = { ${loaders.join(", ")} };`, resolveDir: folder },
    write: false,
    bundle: true,
    minify: true,
    keepNames: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    // With none of the bundler's own, it takes the files that Node takes.
    conditions: ["module-sync"],
    external: provided,
    supported: { "dynamic-import": false },
    define: {
      __dirname: JSON.stringify(HERE),
      __filename: JSON.stringify(`${HERE}/packages.js`),
      "import.meta.url": JSON.stringify(`file://${HERE}/packages.js`),
    },
    logLevel: "silent",
  });
  return outputFiles.map(({ text }) => text).join("");
}

/** It is an optional peer, since few stacks need it. */
function loadBundler(): typeof import("esbuild") {
  try {
    return createRequire(import.meta.url)("esbuild");
  } catch (cause) {
    const reason = messageOf(cause).split("\n")[0];
    const advice = 'run "npm install --save-dev esbuild"';
    throw new Error(`its packages cannot be bundled (${reason}); ${advice}`, { cause });
  }
}
