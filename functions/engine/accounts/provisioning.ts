import type { Flow } from "../../config/rules.ts";
import type { IdentityType, Space } from "../../config/topology.ts";
import type { Ask } from "../../model/approval.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { fact } from "../../model/facts.ts";
import { checkObjectSize } from "../../model/limits.ts";
import { type Identity, type Intent, type Provisional, withKey } from "../../model/records.ts";
import type { Attributes, Value } from "../../model/values.ts";
import { hasApprovals } from "../rules/approvals.ts";
import { ruledIn } from "../rules/events.ts";
import { isEntitled } from "../rules/scope.ts";
import { resolved } from "../values/import-flow.ts";
import { valuesOf } from "../values/precedence.ts";
import { deferredAtCreation } from "./deferred.ts";
import { type OutboundView, reactionFor, type Subject } from "./export-flow.ts";
import { isList, VALUES_IN_A_WRITE } from "./members.ts";
import { exportsOf, mirroredDn } from "./mirror.ts";
import { dnFor } from "./naming.ts";

type Names = Pick<OutboundView, "resolve" | "nameOf">;

const NOBODY: Names = { resolve: () => undefined, nameOf: () => undefined };

export function lacksAccount(identity: Identity, space: Space): boolean {
  return !identity.departed && !identity.links[space.slot];
}

/** Whether an account is to be made. Throws `ObjectError`. */
export function isOwedAccount(subject: Subject, now: number): boolean {
  const { type, space, identity, values } = subject;
  if (!space.provision || !lacksAccount(identity, space)) return false;
  if (!isEntitled(space, identity, values, now)) return false;
  if (space.outbound.rules.length === 0) return true;
  return !reactionFor(subject, exportsOf(type, space, values)).aborted;
}

/** The approvals that a new account needs. Throws `ObjectError`. */
export function asksForAccount(subject: Subject, now: number): readonly Ask[] {
  const { type, space, identity, values } = subject;
  if (!space.provision || !hasApprovals(space.outbound)) return [];
  return isEntitled(space, identity, values, now)
    ? reactionFor(subject, exportsOf(type, space, values)).asks
    : [];
}

/** The value that each unique flow asks for. Throws `ObjectError`. */
export function uniqueWishes(subject: Subject): { flow: Flow; wanted: Value }[] {
  const { flows, script, rules } = subject.space.outbound;
  const unique = flows.filter((flow) => flow.unique);
  const { flowed } = reactionFor(subject, script || rules.length > 0 ? flows : unique);
  return unique.flatMap((flow) => {
    const wanted = flowed[flow.to]?.[0];
    return wanted ? { flow, wanted } : [];
  });
}

export type Creation =
  | { readonly intent: Intent; readonly set: Attributes; readonly isPartial: boolean }
  /** A unique value that the rules now ask for has not been reserved, or a parent is not there. */
  | { readonly intent?: undefined; readonly lacks: "reservation" | "parent" };

/** The write that creates an identity's account. Throws `ObjectError`. */
export function creationFor(subject: Subject, names: Names, isDraft = false): Creation {
  const { type, space, identity, values } = subject;
  const reserved = identity.provisional?.[space.slot]?.reserved;
  const flows = exportsOf(type, space, values);
  const { flowed, memory } = reactionFor(subject, flows);
  const isReserved = ({ unique, to }: Flow) =>
    !unique || reserved?.[to]?.wanted === flowed[to]?.[0];
  if (!isDraft && !flows.every(isReserved)) return { lacks: "reservation" };

  const set: Record<string, readonly Value[]> = {};
  let isPartial = false;
  for (const flow of flows) {
    const unique = flow.unique ? reserved?.[flow.to]?.value : undefined;
    const all = unique ? [unique] : resolved(flow, flowed[flow.to] ?? [], names.resolve);
    const isTooLong = all.length > VALUES_IN_A_WRITE && isList(flow, all);
    if (all.length > 0) set[flow.to] = isTooLong ? all.slice(0, VALUES_IN_A_WRITE) : all;
    isPartial ||= isTooLong;
  }
  checkObjectSize(set);
  const dn = space.mirror
    ? mirroredDn(space.mirror, values, names.nameOf)
    : dnFor(subject, set, flowed[fact.parent]);
  if (space.mirror && !dn) return { lacks: "parent" };
  const change = { type: "add", dn, set } as const;
  return {
    intent: {
      identity: identity.id,
      change,
      by: "provision",
      ruled: ruledIn(memory, set),
      outbound: memory,
      deferred: deferredAtCreation(space, flowed, set),
    },
    set,
    isPartial,
  };
}

/**
 * Transient provisioning: an account is staged as soon as its identity lacks one, and withdrawn if
 * a reverse join finds the real one. It reserves no name, so a withdrawal leaves no trace.
 */
export function stageProvisional(type: IdentityType, identity: Identity, now: number): Identity {
  let { provisional } = identity;
  for (const space of type.spaces) {
    if (space.provision?.reverseJoin !== "transient" || !lacksAccount(identity, space)) continue;
    const subject = { type, space, identity, values: valuesOf(type, identity) };
    const isOwed = unlessFaulty(() => isOwedAccount(subject, now)) ?? true;
    if (isOwed === Boolean(provisional?.[space.slot])) continue;
    provisional = withKey(provisional, space.slot, isOwed ? draft(subject) : undefined);
  }
  return provisional === identity.provisional ? identity : { ...identity, provisional };
}

/** A fault in it is reported only if the account turns out to be needed. */
function draft(subject: Subject): Provisional {
  return { dn: unlessFaulty(() => creationFor(subject, NOBODY, true))?.intent?.change.dn };
}
