import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { NODE_BUNDLE } from "../../scripts/node-bundle.ts";

/**
 * Plays seeds in a process of their own, since the simulation takes over its clock.
 * `sabotage` is `{ file, text, replacement }`: an edit of the source, for this process alone.
 */
export async function launch(seeds, sabotage) {
  const folder = await mkdtemp(join(tmpdir(), "rejoin-simulation-"));
  const outfile = join(folder, "worker.mjs");
  try {
    await build({
      ...NODE_BUNDLE,
      entryPoints: [fileURLToPath(new URL("worker.js", import.meta.url))],
      outfile,
      plugins: [...NODE_BUNDLE.plugins, ...(sabotage ? [editing(sabotage)] : [])],
    });
    const words = ["--max-semi-space-size=64", outfile, JSON.stringify(seeds)];
    const options = { maxBuffer: Number.POSITIVE_INFINITY };
    return JSON.parse((await promisify(execFile)(process.execPath, words, options)).stdout);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function editing({ file, text, replacement }) {
  const setup = (bundler) =>
    bundler.onLoad({ filter: new RegExp(`${file}$`) }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes(text)) throw new Error(`${file} no longer holds: ${text}`);
      return { contents: source.replace(text, replacement), loader: "ts" };
    });
  return { name: "sabotage", setup };
}
