import type { Space } from "../../config/topology.ts";
import type { Change } from "../../model/change.ts";
import type { PlannedValues, SavedChange } from "../../model/plan.ts";
import type { StagedObject } from "../../model/records.ts";
import { type Attributes, except, union, withValues } from "../../model/values.ts";
import { nameOf } from "../values/facts.ts";
import { differences, restDigest, sourceDigest, UNTOUCHED, writtenPart } from "./view.ts";

/** What the writes of a plan have done to one account so far. */
export interface Trail {
  /** As of the last write. */
  readonly anchor: string;
  readonly identity: string;
  readonly isDeleted: boolean;
  /** All for whom it was written. */
  readonly identities: readonly string[];
  /** As it was before the first write. */
  readonly before?: StagedObject;
  readonly sources: readonly string[];
  /** The DNs that it has had between two writes, and what it had gained and lost by then. */
  readonly names: readonly string[];
  readonly touched: Attributes;
  readonly emptied: readonly string[];
}

export interface Step extends Pick<Trail, "anchor" | "identity" | "isDeleted" | "before"> {
  readonly dn?: string;
  /** The identity's, at the time. */
  readonly values: Attributes;
}

export function withStep(space: Space, trail: Trail | undefined, step: Step): Trail {
  const { anchor, identity, isDeleted, before, values } = step;
  const sources = union(trail?.sources, [sourceDigest(space, values)]);
  const identities = union(trail?.identities, [identity]);
  const common = { anchor, identity, isDeleted, identities, sources };
  if (!trail) return { ...common, before, names: [], touched: {}, emptied: [] };
  const held = writtenPart(space, before);
  const soFar = differences(writtenPart(space, trail.before), held);
  const touched = soFar.map(([name, { add, remove }]) => [
    name,
    union(trail.touched[name], add.concat(remove)),
  ]);
  return {
    ...common,
    before: trail.before,
    names: union(trail.names, before?.dn === undefined ? [] : [before.dn]),
    touched: withValues(trail.touched, Object.fromEntries(touched)),
    emptied: union(
      trail.emptied,
      soFar.flatMap(([name]) => (held[name]?.length ? [] : name)),
    ),
  };
}

export function netNaming(before: StagedObject | undefined, after: StagedObject | undefined) {
  const newName = before && after && before.dn !== after.dn ? after.dn : undefined;
  const type: Change["type"] = !before ? "add" : !after ? "delete" : newName ? "rename" : "modify";
  return { type, name: nameOf(before ?? after ?? { anchor: "" }), newName };
}

/** An account as the plan leaves it, and the values of the identity for whom it was last written. */
export interface Ending {
  readonly after?: StagedObject;
  readonly values: Attributes;
  /** The anchor of the account that the identity has. */
  readonly linked?: string;
}

/** Nothing, if the writes make no difference, even on the way. */
export function savedChange(
  space: Space,
  trail: Trail,
  { after, values, linked }: Ending,
): SavedChange | undefined {
  const naming = netNaming(trail.before, after);
  const [was, is] = [writtenPart(space, trail.before), writtenPart(space, after)];
  const attributes: Record<string, PlannedValues> = Object.fromEntries(differences(was, is));
  for (const [name, touched] of Object.entries(trail.touched)) {
    const net = attributes[name] ?? UNTOUCHED;
    const via = except(touched, net.add.concat(net.remove));
    if (via.length > 0) attributes[name] = { ...net, via };
  }
  const staysAsItWas = naming.type === "modify" && Object.keys(attributes).length === 0;
  if (staysAsItWas || (!trail.before && !after)) return undefined;
  const via = trail.names.filter((name) => name !== naming.name && name !== naming.newName);
  return {
    space: space.id,
    identity: trail.identity,
    formerly: sortedIfAny(except(trail.identities, [trail.identity])),
    unlinked: after && after.anchor !== linked ? true : undefined,
    replaced: !after && linked !== undefined ? true : undefined,
    ...naming,
    via: sortedIfAny(via),
    emptied: sortedIfAny(trail.emptied.filter((name) => is[name]?.length)),
    rest: restDigest(space, was, attributes),
    sources: after ? union(trail.sources, [sourceDigest(space, values)]).toSorted() : [],
    attributes,
  };
}

function sortedIfAny(texts: readonly string[]): string[] | undefined {
  return texts.length > 0 ? texts.toSorted() : undefined;
}
