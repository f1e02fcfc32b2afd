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
  const leaversFault = disabledUnderFault(object, base);
  if (leaversFault) faults.at([...path, "disabledUnder"], leaversFault);
  for (const { constants, path } of naming.flatMap(({ parent }) => parent?.sources ?? [])) {
    for (const parent of constants) {
      const fault = dnFault(parent) ?? scopeFault(parent, base);
      if (fault) faults.at(path, fault);
    }
  }
}

function disabledUnderFault(object: StatedSpace["object"], base: string): string | undefined {
  const { disabledUnder, deprovision, mirror } = object;
  if (disabledUnder === undefined) return undefined;
  if (mirror) return 'a mirror keeps entries where their source has them; remove "disabledUnder"';
  if (deprovision !== "disable") return 'no account is disabled; write "deprovision: disable"';
  return dnFault(disabledUnder) ?? scopeFault(disabledUnder, base);
}

function scopeFault(parent: string, base: string): string | undefined {
  if (isWithin(parent, base)) return undefined;
  return `"${parent}" lies outside "base", where no read would find the account; put it under ${base}`;
}
