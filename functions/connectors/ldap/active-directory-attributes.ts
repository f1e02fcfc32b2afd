import { attributesIn, equal, or } from "../../model/filter.ts";
import type { Controller } from "./active-directory-controller.ts";
import { subtree } from "./active-directory-search.ts";
import type { Session } from "./changes/mechanism.ts";
import { typeNameOf } from "./fields.ts";

/** What a change search can tell of the attributes that the scopes read or test. */
export interface Tracking {
  /** A change to one of these is in the object's history. */
  readonly tracked: readonly string[];
  /** Back links such as `memberOf`, which change with no trace. A sweep compares them. */
  readonly swept: readonly string[];
  readonly limits: readonly string[];
  readonly warnings: string[];
}

/** The bits of `systemFlags` for an attribute that is not replicated, or is computed when read. */
const WITHOUT_HISTORY = 0x1 | 0x4;
/** They have those bits too, but change only along with something that has a history. */
const IMPLIED = /^(objectGUID|distinguishedName|canonicalName|uSNC\w+|whenChanged|\w+TimeStamp)$/i;

export async function trackingOf(session: Session, controller: Controller): Promise<Tracking> {
  const named = session.scopes.flatMap(({ fields, filter }) => [
    ...fields.all.map(({ description }) => description),
    ...attributesIn(filter),
  ]);
  const tracked: string[] = [];
  const untracked: string[] = [];
  for await (const { values } of subtree(session, {
    dn: controller.schemaPartition,
    filter: or(...named.map((name) => equal("lDAPDisplayName", typeNameOf(name)))),
    attributes: ["lDAPDisplayName", "systemFlags"],
  })) {
    const hasHistory = !(Number(values.get("systemflags")?.[0]) & WITHOUT_HISTORY);
    (hasHistory ? tracked : untracked).push(...(values.get("ldapdisplayname") ?? []));
  }

  const silent = untracked.filter((name) => !IMPLIED.test(name));
  const tested = session.scopes.flatMap(({ filter }) => attributesIn(filter));
  const links = session.scopes
    .flatMap(({ references }) => references)
    .map(({ description }) => description);
  const sweepable = new Set([...tested, ...links].map((name) => name.toLowerCase()));
  const swept = silent.filter((name) => sweepable.has(name.toLowerCase()));
  const unrecorded = (name: string) => `Active Directory keeps no record of changes to ${name}`;
  return {
    tracked: session.scopes.some(({ mirror }) => mirror) ? ["*"] : tracked,
    swept,
    limits: silent.map((name) => `${unrecorded(name)}, so they are not listed.`),
    warnings: silent
      .filter((name) => !swept.includes(name))
      .map(
        (name) =>
          `${unrecorded(name)}, so it is read only when its object changes, or by \`run --full\`.`,
      ),
  };
}
