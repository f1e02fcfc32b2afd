import type { Attributes } from "../model/values.ts";
import { digestOf } from "./digest.ts";
import type { Faults } from "./faults.ts";
import { constantValues, type StatedValue } from "./formula.ts";
import { type Metaverse, referredTypes } from "./metaverse.ts";
import {
  connectorMentions,
  firstSpellings,
  nameOf,
  type StatedPair,
  type StatedSpace,
} from "./stated-space.ts";
import type { Flow, JoinRule, Provision, Space } from "./topology.ts";

type SpaceRules = Omit<Space, "inboundDigest" | "outboundDigest">;

export function compileSpace(stated: StatedSpace, metaverse: Metaverse, faults: Faults): Space {
  const { connector, type, object } = stated;
  const anchor = object.anchor?.toLowerCase();
  const everyAttribute = [...metaverse.values()].flatMap((attributes) => [...attributes.values()]);
  const rules: SpaceRules = {
    id: `${connector}/${type}`,
    connector,
    objectType: type,
    secrets: [],
    timed: false,
    type,
    namedBy: "base" in object ? "dn" : "anchor",
    anchor,
    referenced: everyAttribute.some(({ refersTo }) => refersTo.includes(type)),
    wholeFile: "path" in stated.settings,
    attributes: firstSpellings(connectorMentions(stated), faults),
    project: object.project,
    join: stated.join.map(joinRuleOf),
    imports: stated.imports.map((value) =>
      flowOf(value, referredTypes(metaverse, type, nameOf(value.target))),
    ),
    exports: stated.exports.map((value) => {
      const flow = flowOf(value, referredTypes(metaverse, type, value.formula.inputs[0]));
      return flow.to === anchor ? { ...flow, once: true } : flow;
    }),
    provision: provisionOf(stated),
    deprovision: object.deprovision ?? "keep",
    disabled: object.deprovision === "disable" ? disabledValues(stated) : {},
  };
  return {
    ...rules,
    inboundDigest: inboundDigest(rules, stated),
    outboundDigest: outboundDigest(rules, stated),
  };
}

function joinRuleOf(stated: readonly StatedPair[]): JoinRule {
  const sorted = stated.toSorted((a, b) => (nameOf(a.metaverse) < nameOf(b.metaverse) ? -1 : 1));
  return {
    label: stated
      .map((pair) => `${pair.metaverse.spelling} = ${pair.connector.spelling}`)
      .join(" and "),
    pairs: sorted.map((pair) => ({
      metaverse: nameOf(pair.metaverse),
      connector: nameOf(pair.connector),
    })),
  };
}

function flowOf({ target, formula, once, unique }: StatedValue, refersTo: readonly string[]): Flow {
  return { ...formula, to: nameOf(target), once, unique, refersTo };
}

function provisionOf({
  object,
  naming,
  settings: { reverseJoin },
}: StatedSpace): Provision | undefined {
  if (!object.provision) return undefined;
  if (!naming) return { reverseJoin };
  const { rdn, base, parent } = naming;
  return { reverseJoin, naming: { rdn: nameOf(rdn), base, parent: parent?.formula } };
}

function disabledValues({ object }: StatedSpace): Attributes {
  const stated = Object.entries(object.disabled ?? {});
  return Object.fromEntries(
    stated.map(([name, value]) => [name.toLowerCase(), constantValues(value)]),
  );
}

function inboundDigest(space: SpaceRules, stated: StatedSpace): string {
  const indexed = space.exports.filter((flow) => flow.unique || flow.refersTo.length > 0);
  return digestOf({
    project: space.project,
    join: space.join.map(({ pairs }) => pairs),
    imports: meanings(space.imports, stated.imports),
    indexedExports: Object.fromEntries(indexed.map((flow) => [flow.to, traitsOf(flow)])),
    provisions: space.provision !== undefined,
    referenced: space.referenced,
    attributes: [...space.attributes.keys()].sort(),
  });
}

function outboundDigest(space: SpaceRules, stated: StatedSpace): string {
  const { provision } = space;
  return digestOf({
    exports: meanings(space.exports, stated.exports),
    reverseJoin: provision?.reverseJoin,
    naming: { ...provision?.naming, parent: stated.naming?.parent?.meaning },
    deprovision: space.deprovision,
    disabled: space.disabled,
    join: space.join.map(({ pairs }) => pairs),
  });
}

function meanings(flows: readonly Flow[], stated: readonly StatedValue[]): object {
  return Object.fromEntries(
    flows.map((flow, index) => [flow.to, [stated[index]?.meaning, traitsOf(flow)]]),
  );
}

function traitsOf({ once, unique, refersTo }: Flow): object {
  return { once, unique, refersTo: refersTo.toSorted() };
}
