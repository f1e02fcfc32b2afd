import { PLACE } from "../../model/mirror.ts";
import type { Faults } from "../faults.ts";
import { assignmentsOf } from "../stated/direction.ts";
import { flowTo } from "../stated/flows.ts";
import { metaverseMentions } from "../stated/mentions.ts";
import { mirrors } from "../stated/mirror.ts";
import { distinct, firstSpellings, nameOf } from "../stated/part.ts";
import { isSetOnce, type StatedSpace } from "../stated/space.ts";
import { declarationOf, type StatedType, secretsOf } from "../stated/type.ts";
import { drawsOn } from "../stated/value.ts";
import type { MetaverseAttribute } from "../topology.ts";

export interface TypeAttributes {
  /** An attribute exists when some connector imports it. */
  readonly attributes: ReadonlyMap<string, MetaverseAttribute>;
  readonly others?: MetaverseAttribute;
  readonly secrets: readonly string[];
}

export type Metaverse = ReadonlyMap<string, TypeAttributes>;

export function compileMetaverse(types: readonly StatedType[], faults: Faults): Metaverse {
  return new Map(types.map((type) => [type.name, attributesOf(type, faults)]));
}

export function referredTypes(
  metaverse: Metaverse,
  type: string,
  attribute: string,
): readonly string[] {
  return metaverse.get(type)?.attributes.get(attribute)?.refersTo ?? [];
}

function attributesOf(type: StatedType, faults: Faults): TypeAttributes {
  const secrets = secretsOf(type);
  const attributes = new Map<string, MetaverseAttribute>();
  const spellings = firstSpellings([...type.declared, ...metaverseMentions(type)], faults);
  for (const [name, spelling] of spellings) {
    const attribute = namedAttribute(type, name, spelling);
    if (attribute.sources.length === 0) continue;
    attributes.set(name, secrets.includes(name) ? neverMerged(attribute) : attribute);
  }
  if (!type.spaces.some(({ unmirrored }) => unmirrored)) return { attributes, secrets };

  const others = mirroredAttribute(type);
  for (const name of Object.values(PLACE)) {
    const refersTo = name === PLACE.parent ? [type.name] : [];
    attributes.set(name, neverMerged({ ...others, spelling: name, refersTo }));
  }
  return { attributes, others, secrets };
}

function namedAttribute(type: StatedType, name: string, spelling: string): MetaverseAttribute {
  const { spaces } = type;
  const declared = declarationOf(type, name);
  const listed = declared?.precedence.map((slot) => slot.spelling) ?? [];
  const yields = ({ view }: StatedSpace) => view?.yields.includes(name);
  const isEdited = spaces.some(({ view }) => view?.edits.includes(name));
  return {
    spelling,
    precedence: distinct([
      ...listed,
      ...slotsWhere(spaces, (space) => !yields(space)),
      ...slotsWhere(spaces, yields),
    ]),
    refersTo: distinct(declared?.refersTo.map((type) => type.spelling) ?? []),
    authority: declared?.authority ?? type.authority ?? (isEdited ? "latest" : "ranked"),
    sources: slotsWhere(spaces, (space) => imports(space, name)),
    twoWay: slotsWhere(spaces, (space) => isTwoWay(space, name)),
    emptyWins: slotsWhere(spaces, ({ inbound }) => flowTo(inbound.flows, name)?.options.empty),
  };
}

function mirroredAttribute({ spaces, authority = "ranked" }: StatedType): MetaverseAttribute {
  return {
    spelling: "",
    precedence: spaces.map(({ slot }) => slot),
    refersTo: [],
    authority,
    sources: slotsWhere(spaces, ({ object }) => object.project),
    twoWay: slotsWhere(spaces, ({ object }) => object.project && object.provision),
    emptyWins: [],
  };
}

/** A secret or a place comes whole from one connector, whatever the type's default is. */
function neverMerged(attribute: MetaverseAttribute): MetaverseAttribute {
  return attribute.authority === "merge" ? { ...attribute, authority: "ranked" } : attribute;
}

function imports(space: StatedSpace, name: string): boolean {
  const isCopied = Boolean(space.object.project) && mirrors(space, name);
  return isCopied || flowTo(assignmentsOf(space.inbound), name) !== undefined;
}

function isTwoWay(space: StatedSpace, name: string): boolean {
  const imported = flowTo(space.inbound.flows, name);
  const written = writtenWith(space, name);
  if (imported) return written.some((attribute) => drawsOn(imported, attribute));
  return Boolean(space.object.project) && mirrors(space, name) && written.includes(name);
}

/** The connector attributes that are kept in step with a metaverse attribute. */
function writtenWith(space: StatedSpace, name: string): string[] {
  const { flows } = space.outbound;
  const stated = flows.filter((flow) => drawsOn(flow, name) && !isSetOnce(flow, space));
  const isCopied = space.object.provision && mirrors(space, name) && !flowTo(flows, name);
  return [...stated.map(({ target }) => nameOf(target)), ...(isCopied ? [name] : [])];
}

function slotsWhere(
  spaces: readonly StatedSpace[],
  test: (space: StatedSpace) => unknown,
): string[] {
  return spaces.filter(test).map(({ slot }) => slot);
}
