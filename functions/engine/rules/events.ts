import type { Direction } from "../../config/rules.ts";
import type { Ask, Wait } from "../../model/approval.ts";
import { fact, isFact, subjectsOf } from "../../model/facts.ts";
import { oncePer } from "../../model/once-per.ts";
import { type Memory, unlessEmpty } from "../../model/records.ts";
import {
  type Attributes,
  changedAttributes,
  digestOfValues,
  except,
  NO_VALUES,
  type Value,
} from "../../model/values.ts";
import {
  asksIn,
  carriedOver,
  covers,
  type Destination,
  isWithheld,
  withPolicy,
} from "./approvals.ts";

// Rules are about changes, and the engine about states. The bridge is a link's memory: rules run
// once for each change, and what they decide is kept, so looking again gives the same answer.

export interface Occasion extends Destination {
  readonly attributes: Attributes;
  readonly memory?: Memory;
  /** Given where the attributes cannot show it. */
  readonly event?: "add" | "delete";
  /** The attributes whose change is only our own echo. */
  readonly quiet?: readonly string[];
  /** The account is disabled, so an add would enable it. */
  readonly isDisabled?: boolean;
}

export interface Reaction {
  /** What flows, with what rules have set in its place. An empty list is a flow that gave nothing. */
  readonly flowed: Attributes;
  /** The attributes whose change is held back. They are not among those that flowed. */
  readonly held: readonly string[];
  /** A rule has just aborted the change as a whole, or it is an add or a delete that lacks approval. */
  readonly aborted: boolean;
  readonly asks: readonly Ask[];
  readonly memory?: Memory;
}

const NO_ASKS: readonly Ask[] = [];
const UNHEARD: Memory = { event: "modify", old: {}, flowed: {}, overrides: {} };

/** The first memory of an account that is found. Its rules then hear of that as a modify. */
export function memoryOfFound({ rules }: Direction, waits?: Memory["waits"]): Memory | undefined {
  return rules.length > 0 ? { ...UNHEARD, waits } : undefined;
}

type Overrides = Record<string, readonly Value[] | null>;
/** What rules have decided so far. `bases` are the digests of what flowed before this change. */
interface Rulings {
  readonly event: Memory["event"];
  readonly overrides: Overrides;
  readonly waits: Record<string, Wait>;
  readonly bases?: Memory["flowed"];
  /** The object or account as a whole comes or goes. */
  readonly isWhole?: boolean;
}

type Compute = (attributes: Attributes) => Attributes;

/** Runs one direction: `flows`, then its script, and for a new change its rules. */
export function react(direction: Direction, occasion: Occasion, flows: Compute): Reaction {
  const { script } = direction;
  const compute: Compute = (attributes) => {
    const flowed = flows(attributes);
    return script ? { ...flowed, ...script.run(attributes, flowed) } : flowed;
  };
  if (!hearsEvents(direction)) {
    return { flowed: compute(occasion.attributes), held: NO_VALUES, aborted: false, asks: NO_ASKS };
  }

  const { memory } = occasion;
  const { isNew, ...change } = lastChange(direction, occasion);
  const attributes = withEvent(direction, occasion.attributes, change);
  const flowed = compute(attributes);
  const digests = digestsOf(flowed);
  const altered = Object.keys({ ...memory?.flowed, ...digests }).filter(
    (name) => memory?.flowed[name] !== digests[name],
  );
  const earlier = direction.rules.length > 0 ? memory : undefined;
  const overrides = { ...earlier?.overrides };
  // An abort is ended by a change of the source, and not by an edit of the flow.
  const isSourceAltered =
    isNew ||
    changedAttributes(comparable(direction, memory?.seen ?? {}, change.seen), change.seen).length >
      0;
  for (const name of altered) if (isSourceAltered || overrides[name]) delete overrides[name];
  // A wait outlasts further changes, or a second edit would slip the first past its approvers.
  const rulings: Rulings = {
    event: change.event,
    overrides,
    waits: carriedOver(direction.rules, earlier?.waits, attributes, isNew),
    bases: memory?.flowed,
    // Someone who is back before their delete was carried out has nothing to be added.
    isWhole: occasion.event !== undefined || (change.event === "add" && occasion.isDisabled),
  };
  const isAborted = isNew && runRules(direction, attributes, flowed, altered, rulings);
  const { waits, ...outcome } = concluded(flowed, rulings, occasion, isAborted);
  return { ...outcome, memory: { ...change, flowed: digests, overrides, waits } };
}

/** Whether the rules abort a delete, and what they set because of it. */
export function reactToDelete(
  direction: Direction,
  last: Attributes,
  seen?: Attributes,
  { consents, isDisabled }: Pick<Occasion, "consents" | "isDisabled"> = {},
) {
  const attributes = withEvent(direction, last, { event: "delete", old: { ...last, ...seen } });
  const rulings: Rulings = { event: "delete", overrides: {}, waits: {}, isWhole: true };
  const isAborted = runRules(direction, attributes, {}, [], rulings);
  // An account that is disabled already leaves nothing to approve.
  const open = isDisabled ? { ...rulings, waits: {} } : rulings;
  const { flowed, aborted, asks } = concluded({}, open, { consents }, isAborted);
  return { aborted, asks, set: flowed };
}

/** Applies the overrides, and holds back what lacks approval. */
function concluded(
  given: Attributes,
  { event, overrides, waits, isWhole }: Rulings,
  destination: Destination,
  isAborted: boolean,
) {
  const { flowed, held } = overridden(given, overrides);
  const asks =
    isWhole && isAborted
      ? NO_ASKS
      : asksIn(waits, { ...flowed, [fact.event]: [event] }, held, destination);
  const unapproved = asks.filter(isWithheld).map(({ name }) => name);
  const waitsAsWhole = fact.event in waits && unapproved.length > 0;
  const withheld = waitsAsWhole ? asks.map(({ name }) => name) : unapproved;
  const waiting = Object.entries(waits).flatMap(([name, wait]) => {
    const ask = asks.find((one) => one.name === name);
    // An attribute that is aborted, or has no flow just now, must still be approved when it has one.
    const stays = ask ? withheld.includes(name) : !(name in flowed) && name !== fact.event;
    return stays ? [[name, { ...wait, open: (ask && !ask.answer) || undefined }] as const] : [];
  });
  for (const name of withheld) delete flowed[name];
  return {
    flowed,
    held: [...held, ...withheld],
    aborted: isAborted || waitsAsWhole,
    asks,
    waits: unlessEmpty(Object.fromEntries(waiting)),
  };
}

/** Those of these attributes whose values a rule chose, if there are any. */
export function ruledIn(memory: Memory | undefined, set: Attributes): string[] | undefined {
  const ruled = memory ? Object.keys(set).filter((name) => memory.overrides[name]) : undefined;
  return ruled?.length ? ruled : undefined;
}

/** False where the rules have begun to read something since this memory was made. */
export function remembersAll(direction: Direction, memory: Memory | undefined): boolean {
  return Object.keys(watchedIn(direction, {})).every((name) => memory?.seen?.[name]);
}

export const hearsEvents = oncePer(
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

/** Adds to the rulings, and says whether one aborted the whole change. */
function runRules(
  { rules }: Direction,
  attributes: Attributes,
  flowed: Attributes,
  altered: readonly string[],
  { overrides, waits, bases, isWhole }: Rulings,
): boolean {
  const before = { ...overrides };
  for (const rule of rules) {
    const { when, apply, call, approval, abort, last } = rule;
    if (when && !when.holds(attributes)) continue;
    for (const flow of apply) {
      if (flow.applies?.(attributes) ?? true) overrides[flow.to] = flow.evaluate(attributes);
    }
    if (call) Object.assign(overrides, call.run(attributes, overridden(flowed, overrides).flowed));
    if (approval) {
      const ruled = Object.keys(overrides).filter((name) => overrides[name] !== before[name]);
      for (const name of [...altered, ...ruled, ...(isWhole ? [fact.event] : [])]) {
        if (covers(rule, name))
          waits[name] = withPolicy(waits[name], approval.policy, bases?.[name]);
      }
    }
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

function digestsOf(flowed: Attributes): Record<string, string> {
  return Object.fromEntries(
    Object.entries(flowed).map(([name, values]) => [name, digestOfValues(values)]),
  );
}
