import { isWithin } from "../../model/dn.ts";
import type { Faults } from "../faults.ts";
import { isMain, type StatedSpace } from "../stated/space.ts";
import type { StatedType } from "../stated/type.ts";

/** Checks the further kinds of account that one identity may have in a connector. */
export function checkAccountKinds({ name, spaces }: StatedType, faults: Faults): void {
  for (const [index, space] of spaces.entries()) {
    const { object, path, objectType } = space;
    const inConnector = (other: StatedSpace) => other.connector === space.connector;
    const rival = spaces
      .slice(0, index)
      .find((other) => inConnector(other) && overlap(other, space));
    if (rival) {
      const fault = `an entry could be both "${rival.objectType}" and "${objectType}"`;
      const advice = 'give them bases that do not overlap, or give each a "filter"';
      faults.at([...path, "base"], `${fault}; ${advice}`);
    }
    if (isMain(space)) continue;
    if (!spaces.filter(inConnector).some(isMain)) {
      const fault = `"${objectType}" is a further kind of account, and there is no main one`;
      faults.ofValue(
        [...path, "type"],
        `${fault}; add "${name}" to these objects, or use that name`,
      );
    }
    if (object.project) {
      const fault = "a further kind of account cannot make identities";
      faults.at([...path, "project"], `${fault}; give it a "join" instead`);
    }
  }
}

function overlap({ object: one }: StatedSpace, { object: other }: StatedSpace): boolean {
  if (one.base === undefined || other.base === undefined || (one.filter && other.filter))
    return false;
  return isWithin(one.base, other.base) || isWithin(other.base, one.base);
}
