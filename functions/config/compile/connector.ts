import { digestOf, without } from "../digest.ts";
import { secondsOf } from "../interval.ts";
import { locate } from "../paths.ts";
import type { ObjectSettings } from "../schema/directory-object.ts";
import { objectRules } from "../schema/object.ts";
import type { StatedTopology } from "../stated/topology.ts";
import type { ConnectorPlan, ConnectorSettings, Space } from "../topology.ts";

export const IN_NO_DIGEST = ["password", "pollEvery"];
// Any other setting, a future one too, is taken to decide what a read returns: the safe mistake.
const BESIDE_READS = [
  ...IN_NO_DIGEST,
  "caFile",
  "startTls",
  "timeout",
  "pageSize",
  "overlap",
  "indexLimit",
  "reverseJoin",
  "brake",
  "objects",
];
const RULES = [...Object.keys(objectRules), "provision", "anchor", "view", "mirror"];

/** Digests take paths as the file gives them, so that they survive a move of the whole folder. */
export function compileConnectors(
  stated: StatedTopology,
  everySpace: readonly Space[],
  folder: string,
): ConnectorPlan[] {
  return Object.entries(stated.file.connectors).map(([name, settings]) => {
    const spaces = everySpace.filter(({ connector }) => connector === name);
    const mirrors = stated.spaces.filter(
      ({ connector, unmirrored }) => connector === name && unmirrored,
    );
    const unmirrored = mirrors.map((space) => [space.objectType, space.unmirrored]);
    return {
      name,
      settings: withAbsolutePaths(settings, folder),
      spaces,
      readDigest: digestOf({ ...readMeaning(settings, spaces), unmirrored }),
      pollSeconds: settings.pollEvery === undefined ? undefined : secondsOf(settings.pollEvery),
      secretKey: spaces.some(({ secrets }) => secrets.length > 0)
        ? stated.file.secretKey
        : undefined,
    };
  });
}

function readMeaning(settings: ConnectorSettings, spaces: readonly Space[]): object {
  const selections = Object.entries<ObjectSettings>(settings.objects).map(
    ([objectType, object]) => [objectType, without(object, RULES)],
  );
  const reads = spaces.map(({ objectType, anchor, attributes, secrets, timed }) => [
    objectType,
    { anchor, attributes: [...attributes.keys()].sort(), secrets, timed },
  ]);
  return {
    settings: without(settings, BESIDE_READS),
    selections: Object.fromEntries(selections),
    reads: Object.fromEntries(reads),
  };
}

function withAbsolutePaths(settings: ConnectorSettings, folder: string): ConnectorSettings {
  if ("path" in settings) return { ...settings, path: locate(settings.path, folder) };
  return settings.caFile ? { ...settings, caFile: locate(settings.caFile, folder) } : settings;
}
