import type { Faults } from "../faults.ts";
import type { Library } from "../library.ts";
import type { TopologyFile } from "../schema/file.ts";
import type { Context } from "./context.ts";
import { withMirror, withMirroredSecrets } from "./mirror.ts";
import { distinct } from "./part.ts";
import { computedSpace, connectorSpaces, type StatedSpace } from "./space.ts";
import { type StatedType, statedType } from "./type.ts";
import { withView } from "./view.ts";

/** The file with its shorthands spelt out, its values compiled, and each name tied to its place. */
export interface StatedTopology {
  readonly file: TopologyFile;
  readonly library: Library;
  readonly types: readonly StatedType[];
  /** In file order, and then the computed ones. */
  readonly spaces: readonly StatedSpace[];
}

export function statedTopology(
  file: TopologyFile,
  library: Library,
  faults: Faults,
): StatedTopology {
  const context: Context = { faults, library, variables: new Map() };
  const written = writtenSpaces(file, context).map((space) => withMirroredSecrets(space, context));
  const names = distinct([...written.map(({ type }) => type), ...Object.keys(file.metaverse)]);
  const types = names.map((name) => statedType(name, file.metaverse[name] ?? {}, written, context));
  // What these shorthands stand for depends on the other spaces of the type.
  const spaces = written.flatMap((space) =>
    types
      .filter(({ name }) => name === space.type)
      .map((type) => withMirror(withView(space, type, context), type, context)),
  );
  const spacesOf = ({ name }: StatedType) => spaces.filter(({ type }) => type === name);
  return {
    file,
    library,
    spaces,
    types: types.map((type) => ({ ...type, spaces: spacesOf(type) })),
  };
}

function writtenSpaces({ connectors, metaverse }: TopologyFile, context: Context): StatedSpace[] {
  return [
    ...Object.entries(connectors).flatMap(([name, settings]) =>
      connectorSpaces(name, settings, context),
    ),
    ...Object.entries(metaverse).flatMap(([type, { computed = {} }]) =>
      Object.entries(computed).map(([name, settings]) =>
        computedSpace(name, type, settings, context),
      ),
    ),
  ];
}
