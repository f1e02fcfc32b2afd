import type { Attributes } from "../../model/values.ts";
import type { Faults } from "../faults.ts";
import { secondsOf } from "../interval.ts";
import { isRateLimited } from "../kinds/scim.ts";
import type { JoinRule } from "../rules.ts";
import { limitsOf } from "../schema/control.ts";
import type { StatedJoinRule } from "../stated/join.ts";
import { connectorMentions } from "../stated/mentions.ts";
import { firstSpellings, nameOf, whole } from "../stated/part.ts";
import { constantValues } from "../stated/source.ts";
import {
  anchorsOf,
  isMain,
  type StatedGrouping,
  type StatedSpace,
  secretsIn,
} from "../stated/space.ts";
import type { StatedValue } from "../stated/value.ts";
import type { Grouping, Provision, Space } from "../topology.ts";
import { compileDirection } from "./direction.ts";
import { exportFlows, importFlows } from "./flows.ts";
import { conditionOf, formulaOf } from "./formulas.ts";
import type { Metaverse } from "./metaverse.ts";
import { mirroringOf } from "./mirror.ts";
import { scriptShapes } from "./script-shapes.ts";

export type SpaceRules = Omit<Space, "inboundDigest" | "outboundDigest">;

export function compileSpace(
  stated: StatedSpace,
  metaverse: Metaverse,
  faults: Faults,
): SpaceRules {
  const { connector, objectType, type, slot, object, settings } = stated;
  const attributes = firstSpellings(connectorMentions(stated), faults);
  return {
    id: `${connector}/${objectType}`,
    connector,
    objectType,
    type,
    slot,
    namedBy: object.base === undefined ? "anchor" : "dn",
    anchor: anchorsOf(object).join("|") || undefined,
    referenced: isMain(stated) && isReferenced(type, metaverse),
    wholeFile: settings !== undefined && "path" in settings,
    rateLimited: settings?.kind === "scim" && isRateLimited(settings) ? true : undefined,
    attributes,
    secrets: secretsIn(stated),
    timed: isTimed(stated, metaverse),
    project: object.project ?? false,
    spreadsDeletes: object.spreadDeletes ?? false,
    ...rulesOf(stated, attributes, metaverse),
    provision: provisionOf(stated),
    deprovision: object.deprovision ?? "keep",
    disabled: object.deprovision === "disable" ? disabledValues(stated) : {},
    disabledUnder: object.disabledUnder,
    brake: limitsOf({ ...stated.settings?.brake, ...stated.object.brake }),
    graceSeconds: object.deleteAfter === undefined ? undefined : secondsOf(object.deleteAfter),
    computed: stated.grouping && groupingOf(stated.grouping),
  };
}

/** In order of metaverse attribute. */
export function sortedKeys({ keys }: StatedJoinRule): StatedValue[] {
  return keys.toSorted((left, right) => (nameOf(left.target) < nameOf(right.target) ? -1 : 1));
}

function rulesOf(stated: StatedSpace, attributes: Space["attributes"], metaverse: Metaverse) {
  const { mirror, project, provision } = stated.object;
  const mirroring = mirroringOf(stated);
  const [imports, exports] = [importFlows(stated, metaverse), exportFlows(stated, metaverse)];
  const shapes = scriptShapes(stated, attributes, { imports, exports }, metaverse);
  const naming = whole(stated.naming.flatMap(({ when, parent }) => [when, parent]));
  const namingInputs = [...naming.inputs, ...mirroring.namingInputs];
  return {
    mirror: mirroring.mirror,
    join: [...mirroring.join, ...stated.join.map(joinRuleOf)],
    inbound: {
      ...compileDirection(stated.inbound, [...mirroring.imports, ...imports], shapes.inbound),
      copiesAll: Boolean(mirror && project),
    },
    outbound: {
      ...compileDirection(stated.outbound, exports, shapes.outbound, namingInputs),
      copiesAll: Boolean(mirror && provision),
    },
  };
}

function isReferenced(type: string, metaverse: Metaverse): boolean {
  const everyAttribute = [...metaverse.values()].flatMap(({ attributes }) => [
    ...attributes.values(),
  ]);
  return everyAttribute.some(({ refersTo }) => refersTo.includes(type));
}

function isTimed({ type, slot }: StatedSpace, metaverse: Metaverse): boolean {
  const { attributes, others } = metaverse.get(type) ?? {};
  return [...(attributes?.values() ?? []), others].some(
    (attribute) => attribute?.authority === "latest" && attribute.sources.includes(slot),
  );
}

function joinRuleOf(rule: StatedJoinRule): JoinRule {
  const labelOf = ({ target, sources }: StatedValue) =>
    `${target.spelling} = ${sources.map(({ label }) => label.trim()).join(" or ")}`;
  return {
    label: rule.keys.map(labelOf).join(" and "),
    pairs: sortedKeys(rule).map((key) => ({
      metaverse: nameOf(key.target),
      connector: formulaOf(key),
    })),
    isComputed: !rule.keys.every(isPlainCopy),
    filters: { object: conditionOf(rule.filter), identity: conditionOf(rule.when) },
  };
}

function isPlainCopy({ sources, applies }: StatedValue): boolean {
  return !applies && sources.length === 1 && sources[0]?.copies !== undefined;
}

function provisionOf({ object, naming, settings }: StatedSpace): Provision | undefined {
  const { provision, base } = object;
  if (!provision || !settings) return undefined;
  const rules = naming.map(({ when, rdn, parent }) => ({
    when: conditionOf(when),
    rdn: nameOf(rdn),
    parent: parent && formulaOf(parent),
  }));
  return {
    reverseJoin: settings.reverseJoin,
    naming: base !== undefined && rules.length > 0 ? { base, rules } : undefined,
    createsParents: naming.some(({ createsParents }) => createsParents),
  };
}

function disabledValues({ object }: StatedSpace): Attributes {
  const stated = Object.entries(object.disabled ?? {});
  return Object.fromEntries(
    stated.map(([name, value]) => [name.toLowerCase(), constantValues(value)]),
  );
}

function groupingOf({ of, by, when, dropsEmpty }: StatedGrouping): Grouping {
  return { of: of.spelling, by: formulaOf(by), when: conditionOf(when), dropsEmpty };
}
