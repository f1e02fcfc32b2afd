import { digestOf, without } from "./digest.ts";
import type { ObjectSettings, TopologyFile } from "./file-schema.ts";
import { secondsOf } from "./interval.ts";
import type { Metaverse, TypeAttributes } from "./metaverse.ts";
import { locate } from "./paths.ts";
import { objectRules } from "./rules-schema.ts";
import type {
  ConnectorPlan,
  ConnectorSettings,
  IdentityType,
  Space,
  Topology,
} from "./topology.ts";

const IN_NO_DIGEST = ["password", "pollEvery"];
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
  "objects",
];
const RULES = [...Object.keys(objectRules), "provision", "anchor"];

/** Digests take paths as the file gives them, so that they survive a move of the whole folder. */
export function compileTopology(
  file: TopologyFile,
  metaverse: Metaverse,
  spaces: readonly Space[],
  folder: string,
): Topology {
  const types = [...metaverse].map(([name, attributes]) =>
    compileType(
      name,
      attributes,
      spaces.filter(({ type }) => type === name),
    ),
  );
  const connectors = Object.entries(file.connectors).map(([name, settings]): ConnectorPlan => {
    const own = spaces.filter(({ connector }) => connector === name);
    return {
      name,
      settings: withAbsolutePaths(settings, folder),
      spaces: own,
      readDigest: readDigestOf(settings, own),
      pollSeconds: settings.pollEvery === undefined ? undefined : secondsOf(settings.pollEvery),
    };
  });
  const digest = digestOf({
    name: file.name,
    types: Object.fromEntries(types.map((type) => [type.name, type.digest])),
    connectors: connectors.map(({ name, readDigest }) => [name, readDigest]),
    settings: Object.values(file.connectors).map((all) =>
      without(all, [...IN_NO_DIGEST, "objects"]),
    ),
    spaces: Object.fromEntries(
      spaces.map((space) => [space.id, [space.inboundDigest, space.outboundDigest]]),
    ),
  });
  const typesByName = new Map(types.map((type) => [type.name, type]));
  return { name: file.name, digest, types: typesByName, connectors, spaces };
}

function compileType(
  name: string,
  attributes: TypeAttributes,
  spaces: readonly Space[],
): IdentityType {
  const meanings = [...attributes].map(([attribute, { precedence, refersTo }]) => [
    attribute,
    { precedence, refersTo: refersTo.toSorted() },
  ]);
  const joinKeys = spaces.map(({ connector, join }) => [
    connector,
    join.map(({ pairs }) => pairs.map((pair) => pair.metaverse)),
  ]);
  const digest = digestOf({ attributes: Object.fromEntries(meanings), joinKeys });
  return { name, attributes, spaces, groupedBy: [], facts: [], keys: [], lent: [], digest };
}

function readDigestOf(settings: ConnectorSettings, spaces: readonly Space[]): string {
  const scopes = Object.entries<ObjectSettings>(settings.objects).map(([type, object]) => [
    type,
    without(object, RULES),
  ]);
  const reads = spaces.map(({ type, anchor, attributes }) => [
    type,
    { anchor, attributes: [...attributes.keys()].sort() },
  ]);
  return digestOf({
    settings: without(settings, BESIDE_READS),
    scopes: Object.fromEntries(scopes),
    reads: Object.fromEntries(reads),
  });
}

function withAbsolutePaths(settings: ConnectorSettings, folder: string): ConnectorSettings {
  if ("path" in settings) return { ...settings, path: locate(settings.path, folder) };
  return settings.caFile ? { ...settings, caFile: locate(settings.caFile, folder) } : settings;
}
