import type { IdentityType, Space } from "../../config/topology.ts";
import { fact } from "../../model/facts.ts";
import type { Identity } from "../../model/records.ts";
import { type Attributes, changedAttributes, except, fold } from "../../model/values.ts";
import type { StepName, Task } from "../../model/work.ts";
import { excuse } from "../brake/hazards.ts";
import { joinKeysOf, referentsOf } from "../joining/terms.ts";
import { isInForce } from "../rules/scope.ts";
import { needsDeriving } from "../values/derived-facts.ts";

/** From this many on, what references resolve to is remembered and not looked up each time. */
export const MANY_REFERENCES = 500;

export interface Version {
  readonly identity: Identity;
  readonly values: Attributes;
}

/** One change of an identity. */
export interface Transition {
  readonly type: IdentityType;
  readonly was?: Version;
  readonly is: Version;
  readonly changed: readonly string[];
  readonly cameOrWent: boolean;
  readonly warrant?: Warrant;
}

/**
 * A person has `approved` a change and all that follows from it, or an account was `deprovisioned`
 * with the brake's consent, so that references to it may go too.
 */
export type Warrant = "approved" | "deprovisioned";

export interface FollowUp {
  readonly step: StepName;
  readonly space: Space;
  readonly task: Task;
}

export function transitionOf(
  type: IdentityType,
  was: Version | undefined,
  is: Version,
  warrant?: Warrant,
): Transition {
  const changed = was ? changedAttributes(was.values, is.values) : [];
  const cameOrWent = !was || Boolean(was.identity.departed) !== Boolean(is.identity.departed);
  return { type, was, is, changed, cameOrWent, warrant };
}

/** What must be looked at again for the identity itself. */
export function consequencesOf(transition: Transition): FollowUp[] {
  const { type, was, is } = transition;
  const work: FollowUp[] = [];
  const plain = { id: is.identity.id };
  const update = updateTask(transition);
  for (const space of type.spaces) {
    if (seeksLinks(space) && mayFindAccount(transition, space)) {
      work.push({ step: "reverseJoin", space, task: plain });
    }
    if (isTarget(space) && mayDiffer(transition, space))
      work.push({ step: "update", space, task: update });
    const link = is.identity.links[space.slot];
    const hasBegun = was?.identity.links[space.slot]?.idle && !link?.idle;
    if (
      link &&
      (hasBegun || (space.inbound.inputs.includes(fact.owner) && hasNewOwner(transition)))
    ) {
      work.push({ step: "flow", space, task: { id: link.anchor } });
    }
  }
  const [home] = type.spaces;
  if (home && needsDeriving(type) && mayDeriveAnew(transition)) {
    work.push({ step: "derive", space: home, task: isApprovedLeaver(transition) ? update : plain });
  }
  for (const space of type.groupedBy) work.push(...regroupings(transition, space));
  return work;
}

export function isTarget({ outbound, deprovision, graceSeconds }: Space): boolean {
  const writes = outbound.flows.length > 0 || outbound.copiesAll;
  return writes || deprovision !== "keep" || graceSeconds !== undefined;
}

export function isSource({ project, inbound }: Space): boolean {
  return project || inbound.flows.length > 0;
}

export function seeksLinks(space: Space): boolean {
  return space.join.length > 0 || space.provision !== undefined;
}

function mayFindAccount({ type, was, is, changed, cameOrWent }: Transition, space: Space): boolean {
  const before = was?.identity.links[space.slot];
  if (is.identity.links[space.slot]) {
    // A new key may reveal a second account.
    return before !== undefined && changed.some((name) => joinKeysOf(space).includes(name));
  }
  // For a leaver the step finds nothing; it closes what was waiting.
  if (cameOrWent || is.identity.departed) return cameOrWent;
  const mayMatter = (name: string) =>
    !type.attributes.get(name)?.refersTo.length ||
    space.mirror !== undefined ||
    space.outbound.rules.length > 0 ||
    space.outbound.scope?.inputs.includes(name);
  return before !== undefined || changed.some(mayMatter);
}

function mayDiffer({ was, is, changed, cameOrWent }: Transition, space: Space): boolean {
  const before = was?.identity.links[space.slot];
  const after = is.identity.links[space.slot];
  // With no account the step writes nothing; it closes what was waiting.
  if (!after) return before !== undefined || (cameOrWent && is.identity.departed !== undefined);
  const adopted = after.anchor !== before?.anchor && after.by !== "provisioning";
  return (
    cameOrWent || adopted || (before !== undefined && after.by !== before.by) || changed.length > 0
  );
}

function updateTask({ type, was, is, changed, warrant }: Transition): Task {
  const { id, departed } = is.identity;
  // Nothing tells this identity any more when these change, so what is known of them is dropped.
  const dropped = was && changed.length > 0 ? referentsOf(type, was.values) : [];
  const stale =
    dropped.length >= MANY_REFERENCES ? except(dropped, referentsOf(type, is.values)) : undefined;
  if (warrant !== "approved") return stale ? { id, stale } : { id };
  return { id, stale, excuses: departed ? [excuse.departure] : changed.map(excuse.withdrawn) };
}

function hasNewOwner({ was, is }: Transition): boolean {
  return was !== undefined && was.identity.owner !== is.identity.owner;
}

function mayDeriveAnew({ type, was, is, changed, cameOrWent }: Transition): boolean {
  const isDerived = (name: string) => was?.identity.derived?.[name] ?? is.identity.derived?.[name];
  if (cameOrWent || !changed.every(isDerived)) return true;
  const isCandidate = (version: Version | undefined, slot: string) =>
    isInForce(version?.identity.links[slot]);
  return (type.owner ?? []).some(({ slot }) => isCandidate(was, slot) !== isCandidate(is, slot));
}

function isApprovedLeaver({ is, warrant }: Transition): boolean {
  return warrant === "approved" && is.identity.departed !== undefined;
}

function regroupings(transition: Transition, space: Space): FollowUp[] {
  const { was, is } = transition;
  const excuses = isApprovedLeaver(transition) ? [excuse.formerMember(is.identity.id)] : undefined;
  const name = fact.groups(space.id);
  const [before, after] = [was?.values[name], is.values[name]];
  const keys = new Set([...except(before, after), ...except(after, before)].map(fold));
  return [...keys].map((id) => ({
    step: "regroup",
    space,
    task: { id, excuses, stale: [is.identity.id] },
  }));
}
