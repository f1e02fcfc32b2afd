import type { Faults } from "./faults.ts";
import type { TopologyFile } from "./file-schema.ts";
import {
  firstSpellings,
  keyAt,
  metaverseMentions,
  nameOf,
  type StatedSpace,
} from "./stated-space.ts";
import type { MetaverseAttribute } from "./topology.ts";

export type TypeAttributes = ReadonlyMap<string, MetaverseAttribute>;

/** The attributes of each type. An attribute exists when some connector imports it. */
export type Metaverse = ReadonlyMap<string, TypeAttributes>;

export function compileMetaverse(
  file: TopologyFile,
  spaces: readonly StatedSpace[],
  faults: Faults,
): Metaverse {
  const types = new Set([...spaces.map(({ type }) => type), ...Object.keys(file.metaverse)]);
  return new Map(
    [...types].map((type) => {
      const ofType = spaces.filter((space) => space.type === type);
      return [type, attributesOf(declaredAttributes(file, type), ofType, faults)];
    }),
  );
}

/** What the `metaverse` section says about a type. */
export function declaredAttributes(file: TopologyFile, type: string) {
  return Object.entries(file.metaverse[type]?.attributes ?? {}).map(([spelling, settings]) => ({
    ...keyAt(["metaverse", type, "attributes"], spelling),
    precedence: settings.precedence ?? [],
    refersTo: [settings.ref ?? []].flat(),
  }));
}

export function referredTypes(
  metaverse: Metaverse,
  type: string,
  attribute = "",
): readonly string[] {
  return metaverse.get(type)?.get(attribute)?.refersTo ?? [];
}

function attributesOf(
  declared: ReturnType<typeof declaredAttributes>,
  spaces: readonly StatedSpace[],
  faults: Faults,
): TypeAttributes {
  const imported = new Set(
    spaces.flatMap(({ imports }) => imports.map(({ target }) => nameOf(target))),
  );
  const connectors = spaces.map(({ connector }) => connector);
  const spellings = firstSpellings([...declared, ...spaces.flatMap(metaverseMentions)], faults);
  const attributes = new Map<string, MetaverseAttribute>();
  for (const [name, spelling] of spellings) {
    if (!imported.has(name)) continue;
    const settings = declared.find((attribute) => nameOf(attribute) === name);
    const inputsIn = ({ imports }: StatedSpace) =>
      imports.find(({ target }) => nameOf(target) === name)?.formula.inputs;
    const isTwoWay = (space: StatedSpace) =>
      space.exports.some(
        ({ target, formula, once }) =>
          !once &&
          nameOf(target) !== space.object.anchor?.toLowerCase() &&
          formula.inputs.includes(name) &&
          inputsIn(space)?.includes(nameOf(target)),
      );
    attributes.set(name, {
      authority: "ranked",
      sources: spaces.filter(inputsIn).map(({ connector }) => connector),
      twoWay: spaces.filter(isTwoWay).map(({ connector }) => connector),
      emptyWins: [],
      spelling,
      precedence: [...new Set([...(settings?.precedence ?? []), ...connectors])],
      refersTo: [...new Set(settings?.refersTo)],
    });
  }
  return attributes;
}
