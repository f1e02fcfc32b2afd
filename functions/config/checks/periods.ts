import { boundaryOf } from "../../model/calendar.ts";
import { messageOf } from "../../model/errors.ts";
import type { Faults } from "../faults.ts";
import type { StatedPeriod } from "../stated/scope.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedValue } from "../stated/value.ts";

const ANY_DAY = "2000-01-01";

export function checkPeriods(
  { inbound, outbound, object, path }: StatedSpace,
  faults: Faults,
): void {
  if (inbound.period && !object.project) {
    const fault =
      'a period on the way in says when an identity is present, which needs "project: true"';
    faults.at([...path, "scope", "import"], `${fault}; add that, or use "scope.export"`);
  }
  for (const { period } of [inbound, outbound]) if (period) checkPeriod(period, faults);
}

function checkPeriod({ from, until, zone }: StatedPeriod, faults: Faults): void {
  if (zone && !from && !until) {
    faults.at(zone.target.path, '"zone" is for the days in "from" and "until"; add one of them');
  }
  for (const day of [from, until])
    checkConstants(day, (text) => boundaryOf(text, undefined, "start"), faults);
  checkConstants(zone, (text) => boundaryOf(ANY_DAY, text, "start"), faults);
}

/** What the file spells out would fail every object alike, so it fails the file instead. */
function checkConstants(
  value: StatedValue | undefined,
  read: (text: string) => unknown,
  faults: Faults,
): void {
  for (const { constants, path } of value?.sources ?? []) {
    try {
      for (const text of constants) read(text);
    } catch (error) {
      faults.ofValue(path, messageOf(error));
    }
  }
}
