import type { IdentityType, Space } from "../../config/topology.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { oncePer } from "../../model/once-per.ts";
import type { Identity, Link } from "../../model/records.ts";
import type { Attributes } from "../../model/values.ts";

/** The times after `now` at which something changes for an identity with no change in any system. */
export function datesOf(type: IdentityType, identity: Identity, values: Attributes, now: number) {
  if (!hasDates(type)) return [];
  const dates = type.spaces.flatMap((space) => {
    const link = identity.links[space.slot];
    const account = unlessFaulty(() => space.outbound.period?.of(values));
    const source = link?.period;
    return [source?.from, source?.until, account?.from, account?.until, endOfGrace(space, link)];
  });
  return [...new Set(dates)].flatMap((date) => (date !== undefined && date > now ? date : []));
}

export function endOfGrace({ graceSeconds }: Space, link: Link | undefined): number | undefined {
  if (graceSeconds === undefined || link?.leftAt === undefined) return undefined;
  return link.leftAt + graceSeconds * 1000;
}

/** Whether time alone can change a space's accounts. */
export function hasDatedAccounts({ outbound, graceSeconds }: Space): boolean {
  return outbound.period !== undefined || graceSeconds !== undefined;
}

const hasDates = oncePer(({ spaces }: IdentityType) =>
  spaces.some((space) => space.inbound.period !== undefined || hasDatedAccounts(space)),
);
