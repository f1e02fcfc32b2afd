// A write is sent as we believe the entry to be. Where that proves wrong, it is put right here.
import type { Change, Edit } from "../../model/change.ts";
import { type Attributes, NO_VALUES, type Value } from "../../model/values.ts";
import { REQUIRED_MEMBERS } from "../required-members.ts";
import { isFlag, readNumbers } from "./accounts/flags.ts";
import type { Connection } from "./connection.ts";
import { type Found, lookUpOurs } from "./entries.ts";
import { operationFor } from "./operations.ts";
import { type Operation, RESULT } from "./protocol.ts";
import { descriptionOf, type Scope } from "./scope.ts";
import { matchingKey, withoutDuplicates } from "./syntaxes.ts";

type Modify = Extract<Change, { type: "modify" }>;

/** What servers answer to an edit that does not fit the values there. The last is AD's. */
const MISFITS = new Set<number>([
  RESULT.attributeOrValueExists,
  RESULT.noSuchAttribute,
  RESULT.objectClassViolation,
  RESULT.inappropriateMatching,
  RESULT.entryAlreadyExists,
]);

/** Active Directory's answers to the removal of a member that is none, or whose DN has changed. */
const NO_SUCH_MEMBER = new Set<number>([RESULT.unwillingToPerform, RESULT.noSuchObject]);

/** Whether the refusal may mean that a value to be deleted is not there. */
export function lacksValue(change: Change, code: number, scope: Scope): boolean {
  if (code === RESULT.noSuchAttribute) return true;
  const isEdit = change.type === "modify" && hasEdits(change);
  return scope.isActiveDirectory && isEdit && NO_SUCH_MEMBER.has(code);
}

export function mayBeCorrected(change: Change, code: number, scope: Scope): boolean {
  if (scope.isActiveDirectory && lacksValue(change, code, scope)) return true;
  if (change.type === "modify" && hasEdits(change)) return MISFITS.has(code);
  return "set" in change && code === RESULT.attributeOrValueExists;
}

/** Whether the operation depends on what the entry holds. */
export function needsLook(change: Change, scope: Scope): boolean {
  return changesFlags(change, scope) || mayNeedPlaceholder(change, scope);
}

function changesFlags(change: Change, { isActiveDirectory }: Scope): boolean {
  return isActiveDirectory && change.type === "modify" && Object.keys(change.set).some(isFlag);
}

/** In a mirror, only the entry can tell whether it is of a class that takes a placeholder. */
function mayNeedPlaceholder(change: Change, scope: Scope): boolean {
  if (!scope.mirror || change.type !== "modify") return false;
  return [...REQUIRED_MEMBERS.keys()].some((key) => {
    const edit = change.edits?.[key];
    return edit ? edit.wasEmpty || edit.becomesEmpty : change.set[key]?.length === 0;
  });
}

/** The operation without duplicates, and with only what remains of each edit. `code` is the refusal. */
export async function correctedOperation(
  connection: Connection,
  scope: Scope,
  change: Change,
  dn: string,
  code?: number,
): Promise<Operation> {
  const sent = "set" in change ? { ...change, set: merged(change.set, scope) } : change;
  if (sent.type !== "modify" || !(hasEdits(sent) || needsLook(sent, scope))) {
    return operationFor(sent, dn, scope);
  }
  const asked = Object.keys(sent.edits ?? {}).map((key) => descriptionOf(scope, key));
  const found = await lookUpOurs(connection, scope, dn, sent.anchor, ["objectClass", ...asked]);
  const requiredMembers = scope.mirror
    ? scope.requiredMembersOf(sent.set.objectclass ?? found.attributes.objectclass ?? [])
    : scope.requiredMembers;
  const held = changesFlags(sent, scope) ? await readNumbers(connection, dn, sent.set) : {};
  const remainder = remainderOf(sent, found, scope, code);
  return operationFor(remainder, dn, { ...scope, requiredMembers }, held);
}

function hasEdits({ edits = {} }: Modify): boolean {
  return Object.keys(edits).length > 0;
}

function merged(set: Attributes, { fields }: Scope): Attributes {
  const attributes = Object.entries(set).map(([key, values]) => {
    const type = fields.find(key)?.type;
    return [key, type ? withoutDuplicates(type, values) : values];
  });
  return Object.fromEntries(attributes);
}

function remainderOf(change: Modify, found: Found, { fields }: Scope, code?: number): Modify {
  const set = { ...change.set };
  const edits: Record<string, Edit> = { ...change.edits };
  for (const [key, edit] of Object.entries(edits)) {
    const field = fields.find(key);
    if (!field) continue;
    const held = found.attributes[field.keys[0] ?? ""] ?? NO_VALUES;
    const { add, remove, after } = against(held, edit, (value) => matchingKey(field.type, value));
    const wasEmpty = found.withEmptyValue?.includes(field.description) === true;
    edits[key] = { add, remove, wasEmpty, becomesEmpty: after.length === 0 };
    // Without a matching rule, a server cannot tell single values apart.
    if (!field.type.equality && code === RESULT.inappropriateMatching) {
      set[key] = after;
      delete edits[key];
    }
  }
  return { ...change, set, edits };
}

/** What of an edit still changes the values that are `held`, and what they are afterwards. */
function against(held: readonly Value[], edit: Edit, keyOf: (value: Value) => string) {
  const values = new Map(held.map((value) => [keyOf(value), value]));
  const remove: Value[] = [];
  const add: Value[] = [];
  for (const key of edit.remove.map(keyOf)) {
    const stored = values.get(key);
    if (stored !== undefined) remove.push(stored);
    values.delete(key);
  }
  for (const value of edit.add) {
    const key = keyOf(value);
    if (values.has(key)) continue;
    add.push(value);
    values.set(key, value);
  }
  return { add, remove, after: [...values.values()] };
}
