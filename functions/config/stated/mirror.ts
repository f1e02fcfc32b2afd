import { PLACE } from "../../model/mirror.ts";
import { holdsPasswords } from "../names.ts";
import type { Context } from "./context.ts";
import { assignmentsOf, type StatedDirection } from "./direction.ts";
import { flowTo, impliedFlow } from "./flows.ts";
import { distinct, nameOf, namesAt } from "./part.ts";
import { type StatedSpace, secretsIn } from "./space.ts";
import { type StatedType, secretsOf } from "./type.ts";
import { drawsOn } from "./value.ts";

// A server keeps these itself. They are read only where a rule names them, and cannot be written.
const OPERATIONAL = `createtimestamp creatorsname entrycsn entrydn entryuuid hassubordinates
  ibm-entryuuid memberof modifiersname modifytimestamp nsuniqueid numsubordinates objectguid
  objectsid structuralobjectclass usnchanged usncreated whenchanged whencreated`.split(/\s+/);

/** Spells out what `mirror.secret` stands for. */
export function withMirroredSecrets(space: StatedSpace, context: Context): StatedSpace {
  const { mirror, project, provision } = space.object;
  if (typeof mirror !== "object") return space;
  const secrets = namesAt([...space.path, "mirror", "secret"], mirror.secret);
  function withSecrets(direction: StatedDirection): StatedDirection {
    const implied = secrets
      .filter((name) => !flowTo(direction.flows, nameOf(name)))
      .map((name) => impliedFlow(name, { from: name.spelling, secret: true }, context));
    return { ...direction, flows: [...direction.flows, ...implied] };
  }
  return {
    ...space,
    inbound: project ? withSecrets(space.inbound) : space.inbound,
    outbound: provision ? withSecrets(space.outbound) : space.outbound,
  };
}

/** Settles what a mirror leaves to the rules. To be read by a condition or a join is not enough. */
export function withMirror(space: StatedSpace, type: StatedType): StatedSpace {
  const { mirror, anchor } = space.object;
  if (!mirror) return space;
  const { omit = [], secret = [] } = mirror === true ? {} : mirror;
  const unmirrored = [
    ...[...omit, ...secret, ...(anchor ? [anchor] : [])].map((name) => name.toLowerCase()),
    ...secretsIn(space),
    ...[space.inbound, space.outbound].flatMap(assignmentsOf).map(({ target }) => nameOf(target)),
    ...ofTheMetaverseAlone(type),
    ...Object.values(PLACE),
    ...OPERATIONAL,
  ];
  return { ...space, unmirrored: distinct(unmirrored).sort() };
}

export function mirrors({ unmirrored }: StatedSpace, attribute: string): boolean {
  if (!unmirrored) return false;
  const [withoutOptions = attribute] = attribute.split(";", 1);
  return (
    !unmirrored.includes(attribute) &&
    !unmirrored.includes(withoutOptions) &&
    !holdsPasswords(attribute)
  );
}

/** References, secrets, and what is imported under a name that the source does not use for it. */
function ofTheMetaverseAlone({ declared, spaces }: StatedType): string[] {
  const imports = spaces.flatMap(({ inbound }) => assignmentsOf(inbound));
  const kept = imports.filter((value) => drawsOn(value, nameOf(value.target)));
  return [
    ...declared.filter(({ refersTo }) => refersTo.length > 0).map(nameOf),
    ...secretsOf({ spaces }),
    ...imports.map(({ target }) => nameOf(target)).filter((name) => !flowTo(kept, name)),
  ];
}
