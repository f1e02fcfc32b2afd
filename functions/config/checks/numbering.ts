import type { Faults } from "../faults.ts";
import { flowTo, type StatedFlow } from "../stated/flows.ts";
import { nameOf } from "../stated/part.ts";
import { isSetOnce, type StatedSpace } from "../stated/space.ts";

/** Checks the options that say how an export is made unique. */
export function checkNumbering(flow: StatedFlow, space: StatedSpace, faults: Faults): void {
  const { unique, sameSuffixAs, maxLength, uniqueIn } = flow.options;
  const refuse = (option: keyof StatedFlow["options"], fault: string) =>
    faults.ofValue(flow.pathOf(option), fault);

  if (maxLength !== undefined && !unique && !uniqueIn) {
    refuse(
      "maxLength",
      `"maxLength" is only for a unique value, or with "uniqueIn"; cut others with substring`,
    );
  }
  if (sameSuffixAs !== undefined) {
    const leader = flowTo(space.outbound.flows, sameSuffixAs.toLowerCase())?.options;
    if (!unique) refuse("unique", `"sameSuffixAs" makes a value unique; remove "unique: false"`);
    else if (!leader?.unique || leader.sameSuffixAs !== undefined) {
      const wanted = 'an export that has "unique: true" and no "sameSuffixAs" of its own';
      refuse("sameSuffixAs", `"${sameSuffixAs}" has no number to share; name ${wanted}`);
    }
  }
  if (uniqueIn === undefined) return;
  const { spelling } = flow.target;
  if (!space.naming.some(({ rdn }) => nameOf(rdn) === nameOf(flow.target))) {
    refuse(
      "uniqueIn",
      `"${spelling}" names no account; use "uniqueIn" on the "rdn" of "provision"`,
    );
  } else if (isSetOnce(flow, space)) {
    refuse(
      "uniqueIn",
      `"${spelling}" is set once, and "uniqueIn" follows changes; keep one of them`,
    );
  }
}
