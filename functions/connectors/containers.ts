import type { Space } from "../config/topology.ts";
import { splitDn } from "../model/dn.ts";
import { ObjectError } from "../model/errors.ts";
import { type Attributes, fromText } from "../model/values.ts";

/** By naming attribute, the classes that need no other. The last of each is in every schema. */
const CLASSES: ReadonlyMap<string, readonly string[]> = new Map([
  ["ou", ["organizationalUnit"]],
  ["o", ["organization"]],
  ["dc", ["domain"]],
  ["c", ["country"]],
  ["l", ["locality"]],
  ["st", ["locality"]],
  ["cn", ["container", "nsContainer", "organizationalRole"]],
]);

/** The least entry that can stand at `dn`. `knows` tells the schema's classes. Throws `ObjectError`. */
export function containerAt(dn: string, knows?: (objectClass: string) => boolean): Attributes {
  const [part, second] = splitDn(dn).rdn;
  const name = part?.attribute.toLowerCase() ?? "";
  const classes = CLASSES.get(name) ?? [];
  const objectClass = classes.find((candidate) => knows?.(candidate)) ?? classes.at(-1);
  if (!part || second || !objectClass) {
    const named = [...CLASSES.keys()].join(", ");
    throw new ObjectError(
      `The parent ${dn} is missing, and \`createParents\` makes only containers named by one of ${named}. Create it.`,
    );
  }
  return { objectclass: [objectClass], [name]: [fromText(part.value)] };
}

export function missingParent(dn: string, { mirror }: Pick<Space, "mirror">): ObjectError {
  const remedy = mirror
    ? "bring it into the mirror"
    : "set `createParents: true` under `provision`";
  return new ObjectError(`The parent ${dn} is missing. Create it, or ${remedy}.`);
}
