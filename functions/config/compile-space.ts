import { type Attributes, NO_VALUES } from "../model/values.ts";
import { digestOf } from "./digest.ts";
import type { Faults } from "./faults.ts";
import { constantValues, type StatedValue } from "./formula.ts";
import { type Metaverse, referredTypes } from "./metaverse.ts";
import type { Direction, Flow, Formula, JoinRule } from "./rules.ts";
import {
  connectorMentions,
  firstSpellings,
  nameOf,
  type StatedPair,
  type StatedSpace,
} from "./stated-space.ts";
import type { Provision, Space } from "./topology.ts";

type SpaceRules = Omit<Space, "inboundDigest" | "outboundDigest">;

export function compileSpace(stated: StatedSpace, metaverse: Metaverse, faults: Faults): Space {
  const { connector, type, object } = stated;
  const anchor = object.anchor?.toLowerCase();
  const everyAttribute = [...metaverse.values()].flatMap((attributes) => [...attributes.values()]);
  const rules: SpaceRules = {
    id: `${connector}/${type}`,
    connector,
    objectType: type,
    slot: connector,
    spreadsDeletes: false,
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
    inbound: directionOf(
      stated.imports.map((value) =>
        flowOf(value, referredTypes(metaverse, type, nameOf(value.target))),
      ),
    ),
    outbound: directionOf(
      stated.exports.map((value) => {
        const flow = flowOf(value, referredTypes(metaverse, type, value.formula.inputs[0]));
        return flow.to === anchor ? { ...flow, once: true } : flow;
      }),
      stated.naming?.parent?.formula,
    ),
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
      connector: {
        inputs: [nameOf(pair.connector)],
        evaluate: (attributes) => attributes[nameOf(pair.connector)] ?? NO_VALUES,
      },
    })),
    filters: {},
  };
}

function flowOf({ target, formula, once, unique }: StatedValue, refersTo: readonly string[]): Flow {
  const reference =
    refersTo.length > 0 ? { types: refersTo, candidates: formula.evaluate } : undefined;
  return { ...formula, to: nameOf(target), once, unique, secret: false, reference };
}

function directionOf(flows: readonly Flow[], parent?: Formula): Direction {
  const inputs = [...flows.flatMap((flow) => flow.inputs), ...(parent?.inputs ?? [])];
  return { flows, rules: [], inputs: [...new Set(inputs)] };
}

function provisionOf({
  object,
  naming,
  settings: { reverseJoin },
}: StatedSpace): Provision | undefined {
  if (!object.provision) return undefined;
  if (!naming) return { reverseJoin, createsParents: false };
  const { rdn, base, parent } = naming;
  return {
    reverseJoin,
    createsParents: false,
    naming: { base, rules: [{ rdn: nameOf(rdn), parent: parent?.formula }] },
  };
}

function disabledValues({ object }: StatedSpace): Attributes {
  const stated = Object.entries(object.disabled ?? {});
  return Object.fromEntries(
    stated.map(([name, value]) => [name.toLowerCase(), constantValues(value)]),
  );
}

function inboundDigest(space: SpaceRules, stated: StatedSpace): string {
  const indexed = space.outbound.flows.filter((flow) => flow.unique || flow.reference);
  return digestOf({
    project: space.project,
    join: space.join.map(({ pairs }) => pairs),
    imports: meanings(space.inbound.flows, stated.imports),
    indexedExports: Object.fromEntries(indexed.map((flow) => [flow.to, traitsOf(flow)])),
    provisions: space.provision !== undefined,
    referenced: space.referenced,
    attributes: [...space.attributes.keys()].sort(),
  });
}

function outboundDigest(space: SpaceRules, stated: StatedSpace): string {
  const { provision } = space;
  return digestOf({
    exports: meanings(space.outbound.flows, stated.exports),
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

function traitsOf({ once, unique, reference }: Flow): object {
  return { once, unique, refersTo: reference?.types.toSorted() };
}
