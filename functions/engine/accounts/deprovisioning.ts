import type { Space } from "../../config/topology.ts";
import { dnKey, formatRdn, splitDn } from "../../model/dn.ts";
import type { Link, StagedObject } from "../../model/records.ts";
import { type Attributes, NO_VALUES, sameValues } from "../../model/values.ts";
import { reactToDelete, remembersAll } from "../rules/events.ts";
import { endOfGrace } from "../rules/timers.ts";
import { inContext } from "../values/facts.ts";
import { resolved } from "../values/import-flow.ts";
import type { Assessment, Difference, OutboundView, Subject } from "./export-flow.ts";

/** What becomes of an account whose person has departed, or has left the scope. */
export function deprovisioning(
  subject: Subject,
  given: Link,
  object: StagedObject,
  view: OutboundView,
): Assessment {
  const { space, identity } = subject;
  const { aborted, asks, set: ruled } = rulesOnDelete(subject, given, view);
  const link: Link = {
    ...given,
    outbound: given.outbound && { ...given.outbound, event: "delete" },
  };
  const disables = space.deprovision === "disable" && !aborted;
  const outcome = {
    link,
    object,
    disabled: disables || link.disabled === true,
    approval: { asks, event: "delete" } as const,
  };
  const set = differing(object, { ...(disables && space.disabled), ...ruled });

  if (!aborted && space.deprovision === "delete")
    return { ...outcome, difference: { kind: "delete" } };
  if (set) {
    const overwritten = disables ? overwrittenBy(space, link, object, set) : link.overwritten;
    return { ...outcome, link: { ...link, overwritten }, difference: { kind: "disable", set } };
  }
  const move = disables ? moveAside(space, object) : undefined;
  // Grace starts only here, so that it never runs out while the brake holds the first step.
  if (aborted || (identity.departed && space.graceSeconds === undefined)) {
    return { ...outcome, difference: move };
  }
  const left = { ...link, leftAt: link.leftAt ?? startOfGrace(subject, view) };
  const isOver = view.now >= (endOfGrace(space, left) ?? Number.POSITIVE_INFINITY);
  return { ...outcome, link: left, difference: isOver ? { kind: "delete" } : move };
}

function moveAside({ disabledUnder }: Space, { dn }: StagedObject): Difference | undefined {
  if (disabledUnder === undefined || dn === undefined) return undefined;
  const { rdn, parent } = splitDn(dn);
  if (dnKey(parent) === dnKey(disabledUnder)) return undefined;
  return { kind: "disable", set: {}, newDn: `${formatRdn(rdn)},${disabledUnder}` };
}

/** A later write, as after drift or an edit of `disabled`, keeps what the first one found. */
function overwrittenBy(
  space: Space,
  link: Link,
  object: StagedObject,
  set: Attributes,
): Attributes {
  const names = Object.keys(set).filter((name) => name in space.disabled);
  const found = names.map((name) => [name, object.attributes[name] ?? NO_VALUES]);
  return { ...Object.fromEntries(found), ...(link.disabled && link.overwritten) };
}

/** Now, but for a plan that looks ahead: that takes every end date on the way to be acted on in time. */
function startOfGrace(
  { space, identity, values }: Subject,
  { now, realNow }: OutboundView,
): number {
  const periods = identity.departed
    ? Object.values(identity.links).map((link) => link.period)
    : [space.outbound.period?.of(values)];
  const ends = periods.flatMap((period) => period?.until ?? []).filter((end) => end <= now);
  return Math.max(realNow, ...ends);
}

function rulesOnDelete(
  { type, space, identity, values, consents }: Subject,
  link: Link,
  view: OutboundView,
) {
  const { outbound } = space;
  if (outbound.rules.length === 0) return { aborted: false, asks: [], set: {} };
  const last = identity.departed ? { ...values, ...link.outbound?.seen } : values;
  const attributes = inContext(type, space, "outbound", identity, last, link.by);
  const { aborted, asks, set } = reactToDelete(outbound, attributes, link.outbound?.seen, {
    consents,
    isDisabled: link.disabled,
  });
  // A newer rule would write values that are made from nothing.
  if (identity.departed && !remembersAll(outbound, link.outbound))
    return { aborted, asks, set: {} };
  const ruled = outbound.flows.flatMap((flow) => {
    const given = set[flow.to];
    return given ? [[flow.to, resolved(flow, given, view.resolve)] as const] : [];
  });
  return { aborted, asks, set: Object.fromEntries(ruled) };
}

function differing(object: StagedObject, wanted: Attributes): Attributes | undefined {
  const differences = Object.entries(wanted).filter(
    ([name, values]) => !sameValues(object.sent?.[name] ?? object.attributes[name], values),
  );
  return differences.length > 0 ? Object.fromEntries(differences) : undefined;
}
