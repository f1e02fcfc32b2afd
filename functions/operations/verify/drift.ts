import type { IdentityType, Space } from "../../config/topology.ts";
import { assess, type OutboundView } from "../../engine/accounts/export-flow.ts";
import { isOwedAccount } from "../../engine/accounts/provisioning.ts";
import { isSource, isTarget } from "../../engine/follow-up/consequences.ts";
import { type InboundView, link } from "../../engine/joining/links.ts";
import { isEntitled, isInScope } from "../../engine/rules/scope.ts";
import { stage } from "../../engine/staging/staging.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { Consents } from "../../model/approval.ts";
import type { Entry } from "../../model/change.ts";
import { ObjectError, unlessFaulty } from "../../model/errors.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { type Attributes, changedAttributes } from "../../model/values.ts";
import { type ShownValue, shown } from "../shown-values.ts";

export interface Drift {
  readonly connector: string;
  readonly type: string;
  /**
   * Of an account: it `differs`, is `missing`, is `leftover` from a leaver, or is `undetermined`
   * because a rule fails for it. Of a source's object: a change was `missed`, or its loss is `held`.
   */
  readonly kind: "differs" | "missing" | "leftover" | "undetermined" | "missed" | "held";
  /** The object's DN or anchor, or the person who has no account. */
  readonly name: string;
  readonly attributes: Record<string, { expected: ShownValue[]; found: ShownValue[] }>;
}

/** One object or identity, as the system shows it and as the state has it. */
export interface Sighting {
  readonly entry?: Entry;
  readonly staged?: StagedObject;
  readonly identity?: Identity;
}

export interface Lens {
  readonly space: Space;
  readonly type: IdentityType;
  readonly asOf: number;
  /** By identity. What approvers have granted is expected, and what they have not is no drift. */
  readonly consents: ReadonlyMap<string, Consents>;
  inbound(object: StagedObject): InboundView;
  outbound(identity: Identity): OutboundView;
}

/** How a sighting departs from what the rules say, if it does. */
export function driftIn(lens: Lens, sighting: Sighting): Drift | undefined {
  const { space, type } = lens;
  const { entry, staged, identity } = sighting;
  const object = entry ?? staged;
  if (!object) return identity && lackOfAccount(lens, identity, labelOf(type, identity));
  const name = nameOf(object);
  // A rule has aborted its delete.
  if (!entry && identity?.links[space.slot]?.inbound?.event === "delete") return undefined;
  if (identity && staged && isTarget(space)) {
    if (!entry) return lackOfAccount(lens, identity, name, true);
    const drift = accountDrift(lens, identity, stage(staged, entry)?.object ?? staged);
    if (drift) return drift;
  }
  if (!isSource(space)) return undefined;
  const staysOut = !entry || unlessFaulty(() => isInScope(space, entry)) === false;
  if (staysOut && (!staged || staged.excluded) && !identity) return undefined;
  if (staged?.missing && !entry) return describe(space, "held", name);
  if (entry && !stage(staged, entry)?.effect) return undefined;
  const [known, found] = [staged?.attributes ?? {}, entry?.attributes ?? {}];
  return describe(
    space,
    "missed",
    name,
    compared(space, changedAttributes(known, found), known, found),
  );
}

function lackOfAccount(
  { space, type, asOf, consents }: Lens,
  identity: Identity,
  name: string,
  hadOne = false,
) {
  const values = valuesOf(type, identity);
  const subject = { type, space, identity, values, consents: consents.get(identity.id) };
  const isOwed = unlessFaulty(() =>
    hadOne ? isEntitled(space, identity, values, asOf) : isOwedAccount(subject, asOf),
  );
  return isOwed === false ? undefined : describe(space, isOwed ? "missing" : "undetermined", name);
}

function accountDrift(
  { space, type, inbound, outbound, consents }: Lens,
  known: Identity,
  object: StagedObject,
) {
  const name = nameOf(object);
  const by = known.links[space.slot]?.by ?? "";
  try {
    // A change that this system has the right to make will flow in, and is no drift.
    const flowsIn = isSource(space) && !object.excluded;
    const identity = flowsIn
      ? link({ type, space, identity: known, object, by }, inbound(object))
      : known;
    const own = identity.links[space.slot];
    const values = valuesOf(type, identity);
    const subject = { type, space, identity, values, consents: consents.get(identity.id) };
    const difference = own && assess(subject, own, object, outbound(identity)).difference;
    if (!difference) return undefined;
    if (difference.kind === "delete") return describe(space, "leftover", name);
    const { set, newDn } = difference;
    return describe(space, difference.kind === "disable" ? "leftover" : "differs", name, {
      ...(newDn && { dn: { expected: [newDn], found: [name] } }),
      ...compared(space, Object.keys(set), set, object.attributes),
    });
  } catch (error) {
    if (error instanceof ObjectError) return describe(space, "undetermined", name);
    throw error;
  }
}

function compared(space: Space, names: readonly string[], expected: Attributes, found: Attributes) {
  const rows = names.map((name) => [
    space.attributes.get(name) ?? name,
    { expected: shown(expected[name]), found: shown(found[name]) },
  ]);
  return Object.fromEntries(rows);
}

function describe(
  space: Space,
  kind: Drift["kind"],
  name: string,
  attributes: Drift["attributes"] = {},
): Drift {
  return { connector: space.connector, type: space.objectType, kind, name, attributes };
}
