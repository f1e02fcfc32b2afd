import { digestOf, without } from "../digest.ts";
import type { Faults } from "../faults.ts";
import { secondsOf } from "../interval.ts";
import type { StatedTopology } from "../stated/topology.ts";
import type { Space, Topology } from "../topology.ts";
import { compileConnectors, digestible } from "./connector.ts";
import { keysOf } from "./lookups.ts";
import type { Metaverse } from "./metaverse.ts";
import { compileSpace } from "./space.ts";
import { withDigests } from "./space-digests.ts";
import { compileType, ownerMeaning } from "./type.ts";

export function compileTopology(
  stated: StatedTopology,
  metaverse: Metaverse,
  folder: string,
  faults: Faults,
): Omit<Topology, "asTyped"> {
  const { file } = stated;
  const spaces = compileSpaces(stated, metaverse, faults);
  const types = stated.types.map((type) => compileType(type, stated.types, spaces, metaverse));
  const connectors = compileConnectors(stated, spaces, folder);
  const digest = digestOf({
    name: file.name,
    journal: file.journal.keep,
    types: Object.fromEntries(types.map((type) => [type.name, type.digest])),
    connectors: connectors.map(({ name, readDigest }) => [name, readDigest]),
    settings: Object.values(file.connectors).map((all) => without(digestible(all), ["objects"])),
    spaces: Object.fromEntries(
      spaces.map((space) => [space.id, [space.inboundDigest, space.outboundDigest, space.brake]]),
    ),
  });
  const typesByName = new Map(types.map((type) => [type.name, type]));
  const journalSeconds = secondsOf(file.journal.keep);
  return {
    name: file.name,
    digest,
    journalSeconds,
    announce: file.announce,
    console: file.console,
    types: typesByName,
    connectors,
    spaces,
  };
}

function compileSpaces(
  { spaces, types, library }: StatedTopology,
  metaverse: Metaverse,
  faults: Faults,
): Space[] {
  const owners = new Map(types.map((type) => [type.name, ownerMeaning(type)]));
  const compiled = spaces.map((stated) => ({
    stated,
    rules: compileSpace(stated, metaverse, faults),
  }));
  const everySpace = compiled.map(({ rules }) => rules);
  return compiled.map(({ stated, rules }) =>
    withDigests(rules, stated, {
      type: metaverse.get(stated.type),
      keys: keysOf(stated.type, everySpace, metaverse),
      owner: owners.get(stated.type),
      moduleDigest: library.moduleDigest,
    }),
  );
}
