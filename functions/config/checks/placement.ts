import { isWithin } from "../../model/dn.ts";
import type { Faults } from "../faults.ts";
import { dnFault } from "../names.ts";
import type { StatedSpace } from "../stated/space.ts";

/** Checks where a directory's objects are. A computed `parent` is only known during a run. */
export function checkPlacement(
  { object, objectType, naming, path }: StatedSpace,
  faults: Faults,
): void {
  const { base, objectClass, mirror } = object;
  if (base === undefined) return;
  if (!objectClass && !mirror) faults.at(path, `"${objectType}" lacks "objectClass"; add it`);
  const baseFault = dnFault(base);
  if (baseFault) {
    faults.ofValue([...path, "base"], baseFault);
    return;
  }
  for (const { constants, path } of naming.flatMap(({ parent }) => parent?.sources ?? [])) {
    for (const parent of constants) {
      const fault = dnFault(parent) ?? scopeFault(parent, base);
      if (fault) faults.at(path, fault);
    }
  }
}

function scopeFault(parent: string, base: string): string | undefined {
  if (isWithin(parent, base)) return undefined;
  return `"${parent}" lies outside "base", where no read would find the account; put it under ${base}`;
}
