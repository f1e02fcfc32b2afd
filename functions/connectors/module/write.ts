import type { Change, Entry, Outcome } from "../../model/change.ts";
import { messageOf, ObjectError, RejoinError } from "../../model/errors.ts";
import { type Attributes, sameValues } from "../../model/values.ts";
import type { WriteOptions } from "../contract.ts";
import { done, type Modify, replacementsOf } from "../file/format.ts";
import { writeOneByOne } from "../one-by-one.ts";
import { settleDoubts } from "./doubts.ts";
import { anchorOf, attributesIn, isRecord, valuesToWrite } from "./items.ts";
import { fetchEntries } from "./read.ts";
import { type Session, TimedOut } from "./session.ts";
import type { TypeInUse } from "./types-in-use.ts";

/** Fewer may be objects that trip the connector, and must not hold up the others. */
const FAILURES_OF_A_SYSTEM_DOWN = 10;

interface Writing {
  readonly session: Session;
  readonly type: TypeInUse;
  /** The present state of an object that is to be edited. */
  present(anchor: string): Promise<Entry | undefined>;
}

/** Makes a batch of a connector's calls for one object. */
export async function write(
  session: Session,
  type: TypeInUse,
  changes: readonly Change[],
  options?: WriteOptions,
) {
  await session.connect();
  const writing = { session, type, present: await presentStates(session, type, changes) };
  let failuresInARow = 0;
  let lastStraw: Outcome | undefined;

  async function attempt(change: Change): Promise<Outcome> {
    if (lastStraw) return lastStraw;
    try {
      const outcome = await apply(writing, change);
      failuresInARow = 0;
      return outcome;
    } catch (error) {
      if (error instanceof ObjectError) return { status: "refused", message: error.message };
      const outcome: Outcome = { status: "unknown", message: messageOf(error) };
      const isDown = error instanceof TimedOut || ++failuresInARow >= FAILURES_OF_A_SYSTEM_DOWN;
      if (isDown) lastStraw = outcome;
      return outcome;
    }
  }
  const { concurrency } = session;
  const outcomes = await writeOneByOne(changes, attempt, { ...options, concurrency });
  return lastStraw ? outcomes : settleDoubts(session, type, changes, outcomes);
}

/** With `get`, each is read just before its write, so that another's edit is least likely lost. */
async function presentStates(session: Session, type: TypeInUse, changes: readonly Change[]) {
  if (type.operations.get) {
    return async (anchor: string) => (await fetchEntries(session, type, [{ anchor }]))[0];
  }
  const entries = await fetchEntries(session, type, changes.filter(hasEdits));
  const byAnchor = new Map(entries.map((entry) => [entry.anchor, entry]));
  return async (anchor: string) => byAnchor.get(anchor);
}

function hasEdits(change: Change): change is Modify & Required<Pick<Modify, "edits">> {
  return change.type === "modify" && Object.keys(change.edits ?? {}).length > 0;
}

async function apply(writing: Writing, change: Change): Promise<Outcome> {
  switch (change.type) {
    case "add":
      return create(writing, change.set);
    case "modify":
      return update(writing, change.anchor, await replacements(writing, change));
    case "delete":
      return remove(writing, change.anchor);
    case "rename":
      throw new ObjectError("These objects have no name to change.");
  }
}

async function create({ session, type }: Writing, set: Attributes): Promise<Outcome> {
  const operation = required(type, "create", type.operations.create);
  const filled = Object.fromEntries(Object.entries(set).filter(([, values]) => values.length > 0));
  const values = valuesToWrite(type, filled);
  const answer = await session.write(type, "create", (call) => operation(call, values));
  try {
    const shown = shownIn(type, set, answer);
    return outcomeOf(anchorOf(type, shown[type.anchor]), set, shown);
  } catch (error) {
    // It has been written, so this is no refusal. The next read finds it.
    throw new RejoinError(
      `${type.name}.create() must give the new object, but ${messageOf(error)}`,
    );
  }
}

async function update({ session, type }: Writing, anchor: string, set: Attributes) {
  const operation = required(type, "update", type.operations.update);
  if (type.anchor in set && !sameValues(set[type.anchor], [anchor])) {
    const advice = "Export it with `once: true`.";
    throw new ObjectError(
      `"${type.operations.anchor}" is the anchor, so it cannot change. ${advice}`,
    );
  }
  const values = valuesToWrite(type, set);
  const answer = await session.write(type, "update", (call) => operation(call, anchor, values));
  try {
    return outcomeOf(anchor, set, shownIn(type, set, answer));
  } catch {
    // It has been written, and the next read reports what is wrong with the object.
    return done(anchor);
  }
}

async function remove({ session, type }: Writing, anchor: string): Promise<Outcome> {
  const operation = required(type, "delete", type.operations.delete);
  await session.write(type, "delete", (call) => operation(call, anchor));
  return done(anchor);
}

async function replacements({ type, present }: Writing, change: Modify): Promise<Attributes> {
  if (!hasEdits(change)) return change.set;
  const entry = await present(change.anchor);
  if (!entry) throw new ObjectError(`There is no ${type.name} ${change.anchor}.`);
  return replacementsOf(change, (name) => entry.attributes[name] ?? []);
}

/** An answer without the anchor is not the object. What it does not mention is as it was sent. */
function shownIn(type: TypeInUse, sent: Attributes, answer: unknown): Attributes {
  const shown = isRecord(answer) ? attributesIn(type, answer) : {};
  return type.anchor in shown ? { ...sent, ...shown } : sent;
}

function outcomeOf(anchor: string, sent: Attributes, shown: Attributes): Outcome {
  const readBack = Object.entries(shown).filter(([name]) => name in sent);
  return done(anchor, sent, Object.fromEntries(readBack));
}

/** An undo may ask for an operation that the topology has no need of. */
function required<Operands extends unknown[]>(
  { name, operations }: TypeInUse,
  label: string,
  operation: ((...operands: Operands) => unknown) | undefined,
) {
  if (!operation) throw new ObjectError(`The module's ${name} has no ${label}().`);
  return (...operands: Operands) => operation.apply(operations, operands);
}
