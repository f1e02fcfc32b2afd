import type { Direction } from "../config/rules.ts";
import { fact, isFact, subjectsOf } from "../model/facts.ts";
import { digestOf } from "../model/ids.ts";
import type { Memory } from "../model/records.ts";
import {
  type Attributes,
  changedAttributes,
  except,
  NO_VALUES,
  type Value,
} from "../model/values.ts";
import { oncePer } from "./once-per.ts";

// Rules are about changes, and the engine about states. The bridge is a link's memory: rules run
// once for each change, and what they decide is kept, so looking again gives the same answer.

export interface Occasion {
  readonly attributes: Attributes;
  readonly memory?: Memory;
  /** Given where the attributes cannot show it. */
  readonly event?: "add" | "delete";
  /** The attributes whose change is only our own echo. */
  readonly quiet?: readonly string[];
}

export interface Reaction {
  /** What flows, with what rules have set in its place. An empty list is a flow that gave nothing. */
  readonly flowed: Attributes;
  /** The attributes whose change is held back. They are not among those that flowed. */
  readonly held: readonly string[];
  /** A rule has just aborted the change as a whole. */
  readonly aborted: boolean;
  readonly memory?: Memory;
}

const UNHEARD: Memory = { event: "modify", old: {}, flowed: {}, overrides: {} };

/** The first memory of an account that is found. Its rules then hear of that as a modify. */
export function memoryOfFound({ rules }: Direction): Memory | undefined {
  return rules.length > 0 ? UNHEARD : undefined;
}

type Overrides = Record<string, readonly Value[] | null>;
type Compute = (attributes: Attributes) => Attributes;

/** Runs one direction: `flows`, then its script, and for a new change its rules. */
export function react(direction: Direction, occasion: Occasion, flows: Compute): Reaction {
  const { script } = direction;
  const compute: Compute = (attributes) => {
    const flowed = flows(attributes);
    return script ? { ...flowed, ...script.run(attributes, flowed) } : flowed;
  };
  if (!hearsEvents(direction)) {
    return { flowed: compute(occasion.attributes), held: NO_VALUES, aborted: false };
  }

  const { memory } = occasion;
  const { isNew, ...change } = lastChange(direction, occasion);
  const attributes = withEvent(direction, occasion.attributes, change);
  const flowed = compute(attributes);
  const digests = digestsOf(flowed);
  const altered = Object.keys({ ...memory?.flowed, ...digests }).filter(
    (name) => memory?.flowed[name] !== digests[name],
  );
  const overrides: Overrides = direction.rules.length > 0 ? { ...memory?.overrides } : {};
  // An abort is ended by a change of the source, and not by an edit of the flow.
  const isSourceAltered =
    isNew ||
    changedAttributes(comparable(direction, memory?.seen ?? {}, change.seen), change.seen).length >
      0;
  for (const name of altered) if (isSourceAltered || overrides[name]) delete overrides[name];
  const aborted = isNew && runRules(direction, attributes, flowed, altered, overrides);
  return {
    ...overridden(flowed, overrides),
    aborted,
    memory: { ...change, flowed: digests, overrides },
  };
}

/** Whether the rules abort a delete, and what they set because of it. */
export function reactToDelete(direction: Direction, last: Attributes, seen?: Attributes) {
  const attributes = withEvent(direction, last, { event: "delete", old: { ...last, ...seen } });
  const overrides: Overrides = {};
  const aborted = runRules(direction, attributes, {}, [], overrides);
  return { aborted, set: overridden({}, overrides).flowed };
}

/** False where the rules have begun to read something since this memory was made. */
export function remembersAll(direction: Direction, memory: Memory | undefined): boolean {
  return Object.keys(watchedIn(direction, {})).every((name) => memory?.seen?.[name]);
}

const hearsEvents = oncePer(
  ({ rules, inputs }: Direction) =>
    rules.length > 0 || inputs.includes(fact.event) || subjectsOf("old", inputs).length > 0,
);

function lastChange(direction: Direction, { attributes, memory, event, quiet = [] }: Occasion) {
  const seen = watchedIn(direction, attributes);
  if (event === "add" || (!event && memory?.event === "delete")) {
    return { isNew: true, event: "add", seen, old: {} } as const;
  }
  if (event || !memory?.seen) {
    // A link with no memory is older than the rules, or is to an account that we have just made.
    return { isNew: Boolean(event ?? memory), event: event ?? "modify", seen, old: seen } as const;
  }
  const old = comparable(direction, memory.seen, seen);
  const [was, is] = [old[fact.names], seen[fact.names]];
  const changed = changedAttributes(old, seen).filter((name) => !quiet.includes(name));
  if (changed.includes(fact.names) && was?.length === is?.length) {
    return { isNew: true, event: "rename", seen, old } as const;
  }
  if (changed.some((name) => name !== fact.names)) {
    return { isNew: true, event: "modify", seen, old } as const;
  }
  return { isNew: false, event: memory.event, seen, old: memory.old };
}

/** An edit of the topology is no event: what it starts or stops watching has not changed. */
function comparable({ inputs, copiesAll }: Direction, before: Attributes, seen: Attributes) {
  const old: Record<string, readonly Value[]> = copiesAll ? { ...before } : {};
  for (const name of [...inputs, fact.names]) {
    if (seen[name]) old[name] = before[name] ?? seen[name];
  }
  return old;
}

function watchedIn({ inputs, copiesAll }: Direction, attributes: Attributes): Attributes {
  const copied = copiesAll ? Object.keys(attributes).filter((name) => !isFact(name)) : [];
  const watched: Record<string, readonly Value[]> = {};
  const ofChange = [fact.event, ...subjectsOf("old", inputs).map(({ name }) => name)];
  for (const name of except([...inputs, ...copied, fact.names], ofChange)) {
    watched[name] = attributes[name] ?? NO_VALUES;
  }
  return watched;
}

function withEvent(
  { inputs }: Direction,
  attributes: Attributes,
  { event, old }: Pick<Memory, "event" | "old">,
): Attributes {
  const all: Record<string, readonly Value[]> = { ...attributes, [fact.event]: [event] };
  for (const { name, attribute } of subjectsOf("old", inputs)) {
    all[name] = old[attribute] ?? NO_VALUES;
  }
  return all;
}

/** Notes what the rules decide in `overrides`, and says whether one aborted the whole change. */
function runRules(
  { rules }: Direction,
  attributes: Attributes,
  flowed: Attributes,
  altered: readonly string[],
  overrides: Overrides,
): boolean {
  for (const { when, apply, call, abort, last } of rules) {
    if (when && !when.holds(attributes)) continue;
    for (const flow of apply) {
      if (flow.applies?.(attributes) ?? true) overrides[flow.to] = flow.evaluate(attributes);
    }
    if (call) Object.assign(overrides, call.run(attributes, overridden(flowed, overrides).flowed));
    for (const name of altered) {
      if (abort === "all" || abort?.includes(name)) overrides[name] ??= null;
    }
    if (abort === "all" || last) return abort === "all";
  }
  return false;
}

function overridden(given: Attributes, overrides: Overrides) {
  const flowed = { ...given };
  const held = [];
  for (const [name, values] of Object.entries(overrides)) {
    if (values) {
      flowed[name] = values;
    } else {
      delete flowed[name];
      held.push(name);
    }
  }
  return { flowed, held };
}

export function digestOfValues(values: readonly Value[]): string {
  return digestOf(JSON.stringify(values.toSorted()), 16);
}

function digestsOf(flowed: Attributes): Record<string, string> {
  return Object.fromEntries(
    Object.entries(flowed).map(([name, values]) => [name, digestOfValues(values)]),
  );
}
