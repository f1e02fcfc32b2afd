import type { Space } from "../config/topology.ts";
import type { Identity } from "../model/records.ts";
import { except, fold, NO_VALUES } from "../model/values.ts";
import type { Task } from "../model/work.ts";
import type { Transition, Version } from "./consequences.ts";
import { derivedFacts } from "./derived-facts.ts";
import { nameOf } from "./facts.ts";
import { excuse } from "./hazards.ts";
import { nameKey, pointsToIdentityTerm, pointsToKeyTerm, pointsToNameTerm } from "./terms.ts";

/** Work for everyone who holds a term. */
export interface Wake extends Omit<Task, "id"> {
  readonly step: "flow" | "derive" | "reverseJoin" | "update";
  readonly term: string;
  /** For `update` and `reverseJoin`: only in the spaces that this accepts. */
  readonly where?: (space: Space) => boolean;
}

/** Who must be looked at again because an identity that they point to has changed. */
export function wakesOf(transition: Transition): Wake[] {
  const { type, was, is, changed, cameOrWent } = transition;
  const wakes: Wake[] = [];
  for (const space of type.spaces) if (space.referenced) wakes.push(...byName(transition, space));
  for (const attribute of type.keys) wakes.push(...byKey(transition, attribute));
  if (!was) return wakes;

  const nested = derivedFacts(type).flattened.flatMap(({ name, attribute }) => [name, attribute]);
  const lent = [...type.lent, ...nested];
  if (lent.length > 0 && (cameOrWent || changed.some((name) => lent.includes(name)))) {
    wakes.push({ step: "derive", term: pointsToIdentityTerm(is.identity.id) });
  }
  return wakes;
}

/** The name by which references in a connector reach the identity, if they do. */
export function referenceTo(identity: Identity | undefined, connector: string): string | undefined {
  const link = identity?.departed ? undefined : identity?.links[connector];
  return link && link.leftAt === undefined ? nameOf(link) : undefined;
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
  wakes.push({ step: "update", term, where, excuses, stale: [id] });
  // The entries under it have been waiting for their parent.
  if (space.mirror && space.provision && !before) wakes.push({ step: "reverseJoin", term, where });
  return wakes;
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
  return [
    ...wakes,
    { step: "update", term: pointsToIdentityTerm(id), where, excuses, stale: [id] },
  ];
}
