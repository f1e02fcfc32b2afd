import type { Space } from "../../config/topology.ts";
import { dnKey } from "../../model/dn.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { except, fold, NO_VALUES } from "../../model/values.ts";
import type { Task } from "../../model/work.ts";
import { excuse } from "../brake/hazards.ts";
import {
  awaitingTerm,
  nameKey,
  pointsToIdentityTerm,
  pointsToKeyTerm,
  pointsToNameTerm,
} from "../joining/terms.ts";
import { derivedFacts } from "../values/derived-facts.ts";
import { nameOf } from "../values/facts.ts";
import type { Transition, Version } from "./consequences.ts";

/** Work for everyone who holds a term. */
export interface Wake extends Omit<Task, "id"> {
  readonly step: "refetch" | "flow" | "derive" | "reverseJoin" | "update";
  readonly term: string;
  /** For `update` and `reverseJoin`: only in the spaces that this accepts. */
  readonly where?: (space: Space) => boolean;
  /** Its holders wait for this one event, and then give the term up. */
  readonly isFinal?: true;
}

/** Who must be looked at again because an identity that they point to has changed. */
export function wakesOf(transition: Transition): Wake[] {
  const { type, was, is, changed, cameOrWent } = transition;
  const wakes: Wake[] = [];
  for (const space of type.spaces) {
    if (space.referenced) wakes.push(...byName(transition, space), ...byLoss(transition, space));
  }
  for (const attribute of type.keys) wakes.push(...byKey(transition, attribute));
  if (!was) return wakes;

  const nested = derivedFacts(type).flattened.flatMap(({ name, attribute }) => [name, attribute]);
  const lent = [...type.lent, ...nested];
  if (lent.length > 0 && (cameOrWent || changed.some((name) => lent.includes(name)))) {
    wakes.push({ step: "derive", term: pointsToIdentityTerm(is.identity.id) });
  }
  return wakes;
}

/** Who must be read again because an entry of a directory has moved or gone. */
export function wakesOfObject(space: Space, before: StagedObject, after?: StagedObject): Wake[] {
  const isMendable = space.referenced && (!space.wholeFile || space.mirror) && !before.missing;
  const isThere = after && !after.missing && after.dn === before.dn;
  if (!isMendable || isThere || before.dn === undefined) return [];
  const move =
    space.mirror && after?.dn && !after.missing && JSON.stringify([dnKey(before.dn), after.dn]);
  return [
    { step: "refetch", term: pointsToNameTerm(space, before.dn), stale: move ? [move] : undefined },
  ];
}

/** The name by which references in a connector reach the identity, if they do. */
export function referenceTo(identity: Identity | undefined, connector: string): string | undefined {
  const link = identity?.departed ? undefined : identity?.links[connector];
  const isStranger = link?.unclaimed && link.by !== "projection";
  return link && link.leftAt === undefined && !isStranger ? nameOf(link) : undefined;
}

function byName({ was, is, warrant }: Transition, space: Space): Wake[] {
  const { connector } = space;
  const before = referenceTo(was?.identity, connector);
  const after = referenceTo(is.identity, connector);
  if (before === after) return [];

  const wakes: Wake[] = [];
  for (const name of [before, after]) {
    if (name === undefined) continue;
    wakes.push({
      step: "flow",
      term: pointsToNameTerm(space, name),
      stale: [nameKey(space, name)],
    });
  }
  if (!was) return wakes;
  const { id } = is.identity;
  const isNoLoss = before !== undefined && (warrant !== undefined || after !== undefined);
  const excuses = isNoLoss ? [excuse.formerName(space, before)] : undefined;
  const term = pointsToIdentityTerm(id);
  const where = (other: Space) => other.connector === connector;
  const stale = [id];
  if (!space.mirror || !space.provision || before) {
    return [...wakes, { step: "update", term, where, excuses, stale }];
  }
  // The entries under it have been waiting for their parent. Few have accounts to update, and the
  // reverse join passes those on. Only a flow of references makes it anything but a parent.
  const refers = (other: Space) =>
    where(other) && other.outbound.flows.some((flow) => flow.reference);
  wakes.push({ step: "reverseJoin", term, where, stale });
  wakes.push({ step: "update", term, where: refers, stale });
  return wakes;
}

/** The brake holds the removal of a member no longer than it holds the member's own leaving. */
function byLoss({ was, is, warrant }: Transition, space: Space): Wake[] {
  const link = was?.identity.links[space.slot];
  const after = is.identity.links[space.slot];
  const isRetired = is.identity.departed || !after || after.disabled;
  if (!warrant || !link || !isRetired) return [];
  return [releasing(space.connector, excuse.formerName(space, nameOf(link)))];
}

function releasing(connector: string, awaited: string): Wake {
  const where = (space: Space) => space.connector === connector;
  return {
    step: "update",
    term: awaitingTerm(connector, awaited),
    where,
    excuses: [awaited],
    isFinal: true,
  };
}

function byKey({ type, was, is, warrant }: Transition, attribute: string): Wake[] {
  const keysOf = (version?: Version) =>
    (version?.identity.departed ? undefined : version?.values[attribute]) ?? NO_VALUES;
  const [before, after] = [keysOf(was), keysOf(is)];
  const lost = except(before, after);
  const differing = [...lost, ...except(after, before)];
  const wakes = differing.map(
    (value): Wake => ({
      step: "flow",
      term: pointsToKeyTerm(attribute, value),
      stale: [fold(value)],
    }),
  );
  if (!was || differing.length === 0) return wakes;

  const { id } = is.identity;
  const isNoLoss = warrant === "approved" || after.length > 0;
  const excuses = isNoLoss ? lost.map(excuse.formerKey) : undefined;
  const where = ({ outbound }: Space) =>
    outbound.flows.some(
      ({ reference }) => reference?.by === attribute && reference.types.includes(type.name),
    );
  for (const { connector } of warrant === "approved" ? type.spaces : []) {
    for (const value of lost) wakes.push(releasing(connector, excuse.formerKey(value)));
  }
  return [
    ...wakes,
    { step: "update", term: pointsToIdentityTerm(id), where, excuses, stale: [id] },
  ];
}
