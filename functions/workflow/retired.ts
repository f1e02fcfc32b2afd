import type { IdentityType, Space, Topology } from "../config/topology.ts";
import { spaceId } from "../model/ids.ts";
import { getManifest, type KnownSpace } from "../store/records/manifest.ts";
import type { Table } from "../store/table.ts";

/** The topology as the stored state needs it: with the spaces that have left the file. */
export async function topologyInForce(table: Table, topology: Topology): Promise<Topology> {
  const { spaces } = await getManifest(table);
  const isInFile = (known: KnownSpace) =>
    topology.spaces.some(
      ({ connector, type }) => connector === known.connector && type === known.type,
    );
  return withRetired(
    topology,
    spaces.filter((known) => !isInFile(known)),
  );
}

/**
 * A space that was removed from the file has no rules any more, but until its removal is approved
 * its links still count, and its values still stand where no other connector has any.
 */
export function withRetired(topology: Topology, retired: readonly KnownSpace[]): Topology {
  const spaces = retired.map(withoutRules);
  const types = new Map(topology.types);
  for (const space of spaces) types.set(space.type, withSpace(types.get(space.type), space));
  return { ...topology, types, spaces: [...topology.spaces, ...spaces] };
}

function withoutRules({ connector, type, project, namedBy }: KnownSpace): Space {
  return {
    id: spaceId(connector, type),
    connector,
    objectType: type,
    secrets: [],
    timed: false,
    type,
    project,
    namedBy,
    referenced: true,
    wholeFile: false,
    attributes: new Map(),
    join: [],
    imports: [],
    exports: [],
    deprovision: "keep",
    disabled: {},
    inboundDigest: "",
    outboundDigest: "",
  };
}

function withSpace(type: IdentityType | undefined, space: Space): IdentityType {
  const attributes = new Map(type?.attributes);
  for (const [name, attribute] of attributes) {
    attributes.set(name, { ...attribute, precedence: [...attribute.precedence, space.connector] });
  }
  const spaces = [...(type?.spaces ?? []), space];
  return { name: space.type, digest: type?.digest ?? "", attributes, spaces };
}
