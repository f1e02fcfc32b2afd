import type { Flow } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import type { ValueChange } from "../../model/journal.ts";
import type { StagedObject } from "../../model/records.ts";
import type { Reversal } from "../../model/reversal.ts";
import { type KeyOf, union, type Value } from "../../model/values.ts";
import { keyFor } from "../accounts/members.ts";
import { differenceOf } from "./reversal-net.ts";

/** How references in a connector reach an identity today. */
interface Standing {
  readonly name?: Value;
  readonly formerName?: Value;
  /** Its account is gone or disabled. */
  readonly isClosed: boolean;
  /** It has left, or has lost the right to its account. */
  readonly isRetired: boolean;
}

export type StandingOf = (id: string, flow: Flow) => Standing | undefined;

/** One attribute's change, with each reference under the name that its account has today. */
export interface PresentChange extends ValueChange {
  readonly keyOf?: KeyOf;
  today(value: Value): Value;
  /** Whether it names someone who is not to be put back. */
  hasLapsed(value: Value): boolean;
}

export function flowTo({ outbound }: Space, name: string): Flow | undefined {
  return outbound.flows.find(({ to }) => to === name);
}

export function presentChange(
  space: Space,
  { referents }: Reversal,
  [name, change]: readonly [string, ValueChange],
  standingOf: StandingOf,
): PresentChange {
  const flow = flowTo(space, name);
  const keyOf = flow && keyFor(space, flow);
  const key = (value: Value) => keyOf?.(value) ?? value;
  const [names, aliases] = [new Map<string, Value>(), new Map<string, Value>()];
  const lapsed = new Set<string>();
  for (const [then, { id, wasRetired }] of Object.entries(referents?.[name] ?? {})) {
    const standing = id && flow ? standingOf(id, flow) : undefined;
    const now = standing?.name ?? then;
    names.set(key(then), now);
    aliases.set(key(now), now);
    if (standing?.formerName && !aliases.has(key(standing.formerName)))
      aliases.set(key(standing.formerName), now);
    if (!standing || standing.isClosed || (standing.isRetired && !wasRetired)) lapsed.add(key(now));
  }
  const today = (value: Value) => names.get(key(value)) ?? aliases.get(key(value)) ?? value;
  const renamed = { before: change.before.map(today), after: change.after.map(today) };
  return {
    // What only followed a rename cancels out here, and follows the rename back like any other.
    ...(change.partial ? differenceOf(renamed) : renamed),
    keyOf,
    today,
    hasLapsed: (value) => lapsed.has(key(value)),
  };
}

/**
 * Where one member's name went to another, the list showed no change for that name, and the first
 * seems to have been added. Now that they have it back, they are there under both of their names.
 */
export function withHiddenRenames({
  space,
  reversal,
  object,
  standingOf,
}: {
  space: Space;
  reversal: Reversal;
  object: StagedObject;
  standingOf: StandingOf;
}): Reversal {
  const changes = { ...reversal.changes };
  for (const entry of Object.entries(changes)) {
    const [name, change] = entry;
    if (!change.partial || !reversal.referents?.[name]) continue;
    const { today } = presentChange(space, reversal, entry, standingOf);
    const held = new Set(object.attributes[name]);
    const twice = change.after.filter(
      (then) => then !== today(then) && held.has(then) && held.has(today(then)),
    );
    changes[name] = { ...change, before: union(change.before, twice) };
  }
  return { ...reversal, changes };
}

/** Whether two lists hold the same values, as that attribute compares them. */
export function isAlike(one: readonly Value[], other: readonly Value[], keyOf?: KeyOf): boolean {
  const keys = new Set(keyOf ? one.map(keyOf) : one);
  return one.length === other.length && other.every((value) => keys.has(keyOf?.(value) ?? value));
}
