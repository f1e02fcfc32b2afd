import { execFile } from "node:child_process";
import { utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { stringify } from "csv-stringify/sync";
import { loadTopology } from "../../functions/config/load.ts";
import { openEmbeddedHome } from "../../functions/store/embedded/home.ts";
import type { Lab } from "./lab.ts";
import { COMMAND, measure } from "./measure.ts";

export type Site = Awaited<ReturnType<typeof openSite>>;

const A_MINUTE = 60_000;

/** A folder with a topology file, in which the built command runs. */
export async function openSite(lab: Lab, topology: object) {
  const folder = await lab.folder();
  const configure = (file: object) => writeFile(join(folder, "rejoin.yaml"), JSON.stringify(file));
  await configure(topology);
  return {
    folder,
    configure,
    /** For work in this process. The caller closes the home. */
    open: async () => ({
      topology: await loadTopology(join(folder, "rejoin.yaml"), {}),
      home: openEmbeddedHome(join(folder, ".rejoin")),
    }),
    time: (...words: string[]) => measure(folder, words),

    /** As if a while ago, so that no run is timed waiting for the file to rest. */
    async save(rows: object[]): Promise<void> {
      const [path, earlier] = [join(folder, "hr.csv"), new Date(Date.now() - A_MINUTE)];
      await writeFile(path, stringify(rows, { header: true }));
      await utimes(path, earlier, earlier);
    },

    /** What the command prints with `--json`, whatever its exit status. */
    async ask(...words: string[]) {
      const options = { cwd: folder, maxBuffer: Number.POSITIVE_INFINITY };
      const running = promisify(execFile)(process.execPath, [COMMAND, ...words, "--json"], options);
      return JSON.parse((await running.catch((failure: { stdout: string }) => failure)).stdout);
    },
  };
}
