import { fact } from "../../model/facts.ts";
import { digestOf } from "../digest.ts";
import type { Direction, Flow } from "../rules.ts";
import type { StatedDirection, StatedScript } from "../stated/direction.ts";
import { flowTo } from "../stated/flows.ts";
import { nameOf } from "../stated/part.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedValue } from "../stated/value.ts";
import type { MetaverseAttribute, Space } from "../topology.ts";
import type { TypeAttributes } from "./metaverse.ts";
import { type SpaceRules, sortedKeys } from "./space.ts";

/** What a space's results depend on, beyond its own rules. */
export interface Surroundings {
  readonly type?: TypeAttributes;
  readonly keys: readonly string[];
  /** The meaning of the type's `owner`. */
  readonly owner: unknown;
  readonly moduleDigest: string;
}

export function withDigests(space: SpaceRules, stated: StatedSpace, around: Surroundings): Space {
  const both = {
    type: space.type,
    join: stated.join.map((rule) => [
      meaningsOf(sortedKeys(rule)),
      rule.filter?.meaning,
      rule.when?.meaning,
    ]),
    mirror: space.mirror && [space.mirror.base, stated.unmirrored],
    spreadsDeletes: space.spreadsDeletes,
    grouping: groupingMeaning(stated),
  };
  return {
    ...space,
    inboundDigest: digestOf({ ...both, ...inboundMeaning(space, stated, around) }),
    outboundDigest: digestOf({ ...both, ...outboundMeaning(space, stated, around) }),
  };
}

export function groupingMeaning({ grouping }: StatedSpace): unknown {
  return (
    grouping && [
      grouping.of.spelling,
      grouping.by.meaning,
      grouping.when?.meaning,
      grouping.dropsEmpty,
    ]
  );
}

function inboundMeaning(space: SpaceRules, stated: StatedSpace, around: Surroundings): object {
  const indexed = space.outbound.flows.filter(({ unique, reference }) => unique || reference);
  const imported = [...(around.type?.attributes ?? [])].filter(([, { sources }]) =>
    sources.includes(space.slot),
  );
  return {
    ...directionMeaning(space.inbound, stated.inbound, around),
    project: space.project,
    indexedExports: Object.fromEntries(indexed.map((flow) => [flow.to, traitsOf(flow)])),
    provisions: space.provision !== undefined,
    referenced: space.referenced,
    attributes: [...space.attributes.keys()].sort(),
    secrets: space.secrets,
    authority: Object.fromEntries(
      imported.map(([name, attribute]) => [name, authorityOf(attribute)]),
    ),
    others: around.type?.others && authorityOf(around.type.others),
    keys: around.keys,
  };
}

function outboundMeaning(space: SpaceRules, stated: StatedSpace, around: Surroundings): object {
  const { provision } = space;
  return {
    ...directionMeaning(space.outbound, stated.outbound, around),
    provision: provision && [
      provision.reverseJoin,
      provision.createsParents,
      provision.naming?.base,
    ],
    naming: stated.naming.map(({ when, rdn, parent }) => [
      when?.meaning,
      nameOf(rdn),
      parent?.meaning,
    ]),
    deprovision: space.deprovision,
    disabled: space.disabled,
    ...(space.disabledUnder && { disabledUnder: space.disabledUnder }),
    graceSeconds: space.graceSeconds,
  };
}

function directionMeaning(
  direction: Direction,
  stated: StatedDirection,
  around: Surroundings,
): object {
  const { flows, inputs, scope, period } = direction;
  const scriptMeaning = (script?: StatedScript) =>
    script && [script.name, around.moduleDigest, inputs.toSorted()];
  const readsOwner = [inputs, scope?.inputs, period?.inputs].flat().includes(fact.owner);
  return {
    flows: Object.fromEntries(
      flows.map((flow) => [flow.to, [flowTo(stated.flows, flow.to)?.meaning, traitsOf(flow)]]),
    ),
    scope: stated.scope?.meaning,
    period: stated.period?.meaning,
    rules: stated.rules.map(({ when, abort, apply, call, approval, last }) => ({
      approval: approval && [approval.policy, approval.attributes?.map(nameOf).sort()],
      when: when?.meaning,
      abort: abort === "all" ? abort : abort?.map(nameOf).sort(),
      apply: meaningsOf(apply),
      call: scriptMeaning(call),
      last,
    })),
    script: scriptMeaning(stated.script),
    owner: readsOwner ? around.owner : undefined,
  };
}

function meaningsOf(values: readonly StatedValue[]): unknown {
  return values.map(({ target, meaning }) => [nameOf(target), meaning]);
}

function traitsOf(flow: Flow): object {
  const { once, unique, uniqueInParent, leaves, secret, reference } = flow;
  // A unique value stays as it was made, whatever the length is now.
  const maxLength = uniqueInParent && flow.maxLength;
  const refersTo = reference?.types.toSorted();
  return { once, unique, uniqueInParent, maxLength, leaves, secret, refersTo, by: reference?.by };
}

function authorityOf({ authority, twoWay, emptyWins }: MetaverseAttribute): object {
  return { authority, twoWay, emptyWins };
}
