import type { Space } from "../config/topology.ts";
import type { Change } from "../model/change.ts";
import type { PlannedValues, SavedChange } from "../model/plan.ts";
import type { StagedObject } from "../model/records.ts";
import { type Attributes, except, union, withValues } from "../model/values.ts";
import { nameOf } from "./facts.ts";
import { differences, restDigest, sourceDigest, UNTOUCHED, writtenPart } from "./plan-view.ts";

/** What the writes of a plan have done to one account so far. */
export interface Trail {
  readonly anchor: string;
  readonly identity: string;
  /** As it was before the first write. */
  readonly before?: StagedObject;
  readonly sources: readonly string[];
  /** The DNs that it has had between two writes, and the values that it gained until then. */
  readonly names: readonly string[];
  readonly gained: Attributes;
}

export interface Step extends Pick<Trail, "anchor" | "identity" | "before"> {
  /** The identity's, at the time. */
  readonly values: Attributes;
}

export function extended(space: Space, trail: Trail | undefined, step: Step): Trail {
  const { anchor, identity, before, values } = step;
  const sources = union(trail?.sources, [sourceDigest(space, values)]);
  if (!trail) return { anchor, identity, before, sources, names: [], gained: {} };
  const gains = differences(writtenPart(space, trail.before), writtenPart(space, before)).map(
    ([name, { add }]) => [name, union(trail.gained[name], add)],
  );
  const names = union(trail.names, before?.dn === undefined ? [] : [before.dn]);
  return { ...trail, sources, names, gained: withValues(trail.gained, Object.fromEntries(gains)) };
}

export function netNaming(before: StagedObject | undefined, after: StagedObject | undefined) {
  const newName = before && after && before.dn !== after.dn ? after.dn : undefined;
  const type: Change["type"] = !before ? "add" : !after ? "delete" : newName ? "rename" : "modify";
  return { type, name: nameOf(before ?? after ?? { anchor: "" }), newName };
}

/** Nothing, if the writes cancel out. `after` and `values` are as the plan leaves them. */
export function savedChange(
  space: Space,
  trail: Trail,
  after: StagedObject | undefined,
  values: Attributes,
): SavedChange | undefined {
  const naming = netNaming(trail.before, after);
  const [was, is] = [writtenPart(space, trail.before), writtenPart(space, after)];
  const attributes: Record<string, PlannedValues> = Object.fromEntries(differences(was, is));
  const staysAsItWas = naming.type === "modify" && Object.keys(attributes).length === 0;
  if (staysAsItWas || (!trail.before && !after)) return undefined;
  for (const [name, gained] of Object.entries(trail.gained)) {
    const via = except(gained, is[name]);
    if (via.length > 0) attributes[name] = { ...(attributes[name] ?? UNTOUCHED), via };
  }
  const via = trail.names.filter((name) => name !== naming.name && name !== naming.newName);
  return {
    space: space.id,
    identity: trail.identity,
    ...naming,
    via: via.length > 0 ? via : undefined,
    rest: restDigest(space, was, attributes),
    sources: after ? union(trail.sources, [sourceDigest(space, values)]).toSorted() : [],
    attributes,
  };
}
