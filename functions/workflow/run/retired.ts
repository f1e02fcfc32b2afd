import type { Direction } from "../../config/rules.ts";
import type { IdentityType, MetaverseAttribute, Space, Topology } from "../../config/topology.ts";
import { getManifest, idOfKnown, type KnownSpace } from "../../store/records/manifest.ts";
import type { Table } from "../../store/table.ts";

/** The topology as the stored state needs it: with the spaces that have left the file. */
export async function topologyInForce(table: Table, topology: Topology): Promise<Topology> {
  const { spaces } = await getManifest(table);
  const isInFile = (known: KnownSpace) => topology.spaces.some(({ id }) => id === idOfKnown(known));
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

const NO_RULES: Direction = { flows: [], copiesAll: false, rules: [], inputs: [] };

function withoutRules({ digests, ...known }: KnownSpace): Space {
  return {
    ...known,
    id: idOfKnown(known),
    referenced: known.slot === known.connector,
    wholeFile: false,
    retired: true,
    attributes: new Map(),
    secrets: [],
    timed: false,
    spreadsDeletes: false,
    join: [],
    inbound: NO_RULES,
    outbound: NO_RULES,
    deprovision: "keep",
    disabled: {},
    brake: {},
    inboundDigest: "",
    outboundDigest: "",
  };
}

function withSpace(given: IdentityType | undefined, space: Space): IdentityType {
  const type = given ?? emptyType(space.type);
  const rankedLast = (attribute: MetaverseAttribute) => ({
    ...attribute,
    precedence: [...attribute.precedence, space.slot],
  });
  return {
    ...type,
    attributes: new Map([...type.attributes].map(([name, each]) => [name, rankedLast(each)])),
    others: type.others && rankedLast(type.others),
    spaces: [...type.spaces, space],
  };
}

function emptyType(name: string): IdentityType {
  const nothing = { spaces: [], groupedBy: [], facts: [], keys: [], lent: [] };
  return { name, digest: "", attributes: new Map(), ...nothing };
}
