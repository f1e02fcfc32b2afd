import { digestOf, without } from "../digest.ts";
import { secondsOf } from "../interval.ts";
import { accessOf } from "../kinds/access.ts";
import { locate } from "../paths.ts";
import type { ObjectSettings } from "../schema/directory-object.ts";
import { objectRules } from "../schema/object.ts";
import type { StatedTopology } from "../stated/topology.ts";
import type { ConnectorPlan, ConnectorSettings, Space } from "../topology.ts";

// Any other setting, a future one too, is taken to decide what a read returns: the safe mistake.
const BESIDE_READS = [
  "caFile",
  "scanEvery",
  "startTls",
  "tls",
  "settle",
  "timeout",
  "pageSize",
  "concurrency",
  "rateLimit",
  "overlap",
  "indexLimit",
  "reverseJoin",
  "brake",
  "objects",
];
const LOGIN = /\/\/.*@/;
const RULES = [
  ...Object.keys(objectRules),
  "provision",
  "disabledUnder",
  "lookUnder",
  "firstPassword",
  "anchor",
  "view",
  "mirror",
];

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
      scanSeconds: scanSecondsOf(settings),
      secretKey: spaces.some(({ secrets }) => secrets.length > 0)
        ? stated.file.secretKey
        : undefined,
    };
  });
}

function scanSecondsOf(settings: ConnectorSettings): number | undefined {
  const interval = "scanEvery" in settings ? settings.scanEvery : undefined;
  return typeof interval === "string" ? secondsOf(interval) : undefined;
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
    settings: without(digestible(settings), BESIDE_READS),
    selections: Object.fromEntries(selections),
    reads: Object.fromEntries(reads),
  };
}

/** The settings without secrets, the pace of polls, and where code lies, which a deployment changes. */
export function digestible(settings: ConnectorSettings): object {
  const { secrets, modules, urls } = accessOf(settings);
  const withLogins = urls.filter(({ value }) => LOGIN.test(value));
  return {
    ...without(settings, ["pollEvery", ...[...secrets, ...modules].map(({ keys }) => keys[0])]),
    ...Object.fromEntries(
      withLogins.map(({ keys, value }) => [keys[0], value.replace(LOGIN, "//")]),
    ),
  };
}

function withAbsolutePaths(settings: ConnectorSettings, folder: string): ConnectorSettings {
  const { dataFiles, caFiles, modules } = accessOf(settings);
  const paths = [...dataFiles, ...caFiles, ...modules].map(({ keys, value }) => [
    keys[0],
    locate(value, folder),
  ]);
  return { ...settings, ...Object.fromEntries(paths) };
}
