import type { ScriptShape } from "../library.ts";
import type { Flow } from "../rules.ts";
import { assignmentsOf } from "../stated/direction.ts";
import { nameOf } from "../stated/part.ts";
import { type StatedSpace, secretsIn } from "../stated/space.ts";
import { copiedBy } from "../stated/value.ts";
import { type Metaverse, referredTypes } from "./metaverse.ts";

type Spellings = ReadonlyMap<string, string>;

/** Scripts see every attribute of a side but its secrets and references, and set those that flow. */
export function scriptShapes(
  space: StatedSpace,
  attributes: Spellings,
  { imports, exports }: Record<"imports" | "exports", readonly Flow[]>,
  metaverse: Metaverse,
): Record<"inbound" | "outbound", ScriptShape> {
  const type = metaverse.get(space.type);
  const plain = [...(type?.attributes ?? [])].filter(
    ([name, { refersTo }]) => refersTo.length === 0 && !type?.secrets.includes(name),
  );
  const identity = new Map(plain.map(([name, { spelling }]) => [name, spelling]));
  const hidden = [...secretsIn(space), ...referencesIn(space, exports, metaverse)];
  const object = new Map([...attributes].filter(([name]) => !hidden.includes(name)));
  return {
    inbound: { reads: object, writes: setBy(imports, identity) },
    outbound: { reads: identity, writes: setBy(exports, object) },
  };
}

function referencesIn(
  { inbound, type }: StatedSpace,
  exports: readonly Flow[],
  metaverse: Metaverse,
): string[] {
  const imported = assignmentsOf(inbound).filter(
    ({ target }) => referredTypes(metaverse, type, nameOf(target)).length > 0,
  );
  const exported = exports.filter(({ reference }) => reference);
  return [...imported.flatMap(copiedBy).map(nameOf), ...exported.map(({ to }) => to)];
}

function setBy(flows: readonly Flow[], spellings: Spellings): Spellings {
  return new Map([...spellings].filter(([name]) => flows.some(({ to }) => to === name)));
}
