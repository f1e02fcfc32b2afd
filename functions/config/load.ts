import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, RejoinError } from "../model/errors.ts";
import { checkTopology } from "./checks/topology.ts";
import { compileMetaverse } from "./compile/metaverse.ts";
import { compileTopology } from "./compile/topology.ts";
import type { Environment } from "./environment.ts";
import { Faults } from "./faults.ts";
import { loadLibrary } from "./library.ts";
import { readTopologyFile } from "./read-file.ts";
import { statedTopology } from "./stated/topology.ts";
import type { Topology } from "./topology.ts";
import { parseYaml } from "./yaml/syntax.ts";

export interface TopologyOrigin {
  /** Where relative paths start. */
  readonly folder: string;
  readonly env: Environment;
  /** What messages call the file. */
  readonly file?: string;
}

export async function loadTopology(
  file: string,
  env: Environment = process.env,
): Promise<Topology> {
  const text = await readFile(file, "utf8").catch((cause: unknown) => {
    const advice = 'Name it with --config, or start one with "rejoin init".';
    throw new RejoinError(
      `Cannot read the topology file ${file} (${messageOf(cause)}). ${advice}`,
      { cause },
    );
  });
  return parseTopology(text, { folder: dirname(file), env, file });
}

/** Throws one `RejoinError` that lists the faults, each with its line. */
export function parseTopology(text: string, origin: TopologyOrigin): Topology {
  const faults = new Faults(origin.file ?? "rejoin.yaml");
  const file = readTopologyFile(text, origin.env, faults);
  const stated = statedTopology(file, loadLibrary(file, origin, faults), faults);
  const metaverse = compileMetaverse(stated.types, faults);
  checkTopology(stated, metaverse, origin.folder, faults);
  faults.throwIfAny();
  // The schema has refused any alias that contains itself.
  const asTyped = () => parseYaml(text, faults).document.toJS({ maxAliasCount: -1 });
  return { ...compileTopology(stated, metaverse, origin.folder, faults), asTyped };
}
