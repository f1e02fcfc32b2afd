import type { Space } from "../../config/topology.ts";
import { type Change, type Edit, type Entry, edited } from "../../model/change.ts";
import { dnKey } from "../../model/dn.ts";
import { type Intent, type StagedObject, withKey } from "../../model/records.ts";
import {
  type Attributes,
  digestOfValues,
  except,
  exceptByKey,
  NO_VALUES,
  sameValues,
  type Value,
  withValues,
} from "../../model/values.ts";
import { setByRename } from "../accounts/naming.ts";
import { afterForeignChange, oursIn, without } from "./echo.ts";

export interface Confirmation {
  readonly anchor: string;
  readonly respelled?: Attributes;
  /** The lists that show someone else's edit beside ours. */
  readonly alsoEdited?: readonly string[];
}

type Write = Exclude<Change, { type: "delete" }>;

/** The attributes that a write replaces. */
export function setBy(space: Space, change: Write, before: Entry | undefined): Attributes {
  const held = before?.attributes ?? {};
  if (change.type === "rename") return setByRename(space, held, change.dn, change.newDn);
  if (change.type === "add" || !change.edits) return change.set;
  const lists = Object.entries(change.edits).map(([name, edit]) => [
    name,
    edited(held[name], edit),
  ]);
  return { ...change.set, ...Object.fromEntries(lists) };
}

/** Our copy of an object after a write. It stands until a later read says otherwise. */
export function afterWrite(
  space: Space,
  before: StagedObject | undefined,
  { identity, ownWord }: Intent,
  change: Write,
  { anchor, respelled, alsoEdited = NO_VALUES }: Confirmation,
): StagedObject {
  const set = setBy(space, change, before);
  const dn = change.type === "rename" ? change.newDn : change.dn;
  const placed = placedAfter(space, before, change, set);
  if (!before && !respelled) return { anchor, dn, attributes: set, identity, ours: "all", placed };

  const names = Object.keys(set);
  // A default that the system filled in is its spelling of no value.
  const sent = Object.keys(respelled ?? {}).map((name) => [name, set[name] ?? NO_VALUES]);
  const copy = {
    ...before,
    anchor,
    dn: change.type === "rename" ? dn : (before?.dn ?? dn),
    // A sweep would take the old one for a sign that nobody has undone this write.
    stamp: undefined,
    attributes: withValues(before?.attributes ?? {}, { ...set, ...respelled }),
    identity,
    placed,
    ours: [...new Set([...(before ? oursIn(before) : []), ...names])],
    ownWord: without({ ...without(before?.ownWord, names), ...ownWord }, []),
    sent: without({ ...without(before?.sent, names), ...Object.fromEntries(sent) }, []),
  };
  return afterForeignChange(copy, alsoEdited);
}

/** Our edit may show in a list that someone has edited since, and theirs must not pass for our echo. */
export function alsoEditedIn({ attributes }: StagedObject, { expected = {} }: Intent): string[] {
  return Object.keys(expected).filter(
    (name) => digestOfValues(attributes[name] ?? NO_VALUES) !== expected[name],
  );
}

/** All that a new account has is ours, and what we have taken out of an old one no longer is. */
function placedAfter(
  space: Space,
  before: StagedObject | undefined,
  change: Write,
  set: Attributes,
) {
  let placed = before?.placed;
  for (const { to, leaves } of space.outbound.flows) {
    if (!leaves) continue;
    const removed = change.type === "modify" ? change.edits?.[to]?.remove : undefined;
    if (change.type === "add") placed = withKey(placed, to, set[to] ?? NO_VALUES);
    else if (removed) placed = withKey(placed, to, except(placed?.[to], removed));
  }
  return placed;
}

/** Whether an object shows the whole of a write whose answer we never got, and in what spelling. */
export function confirmationIn(
  { secrets }: Space,
  object: StagedObject,
  change: Write,
): Confirmation | undefined {
  const { anchor, attributes } = object;
  if (object.missing) return undefined;
  if (change.type === "rename") {
    return object.dn !== change.dn && dnKey(object.dn ?? "") === dnKey(change.newDn)
      ? { anchor }
      : undefined;
  }
  const edits = change.type === "modify" ? Object.entries(change.edits ?? {}) : [];
  if (!edits.every(([name, edit]) => shows(attributes[name], edit))) return undefined;
  const differing = Object.keys(change.set).filter(
    (name) => !sameValues(change.set[name], attributes[name]),
  );
  if (differing.length === 0) return { anchor };
  // For a modify, a near match may be just the old value that it was meant to correct.
  if (change.type === "modify") return undefined;
  // A server may hash a secret, or hide it.
  const isNear = (name: string) =>
    secrets.includes(name) || sameValues(loose(change.set[name]), loose(attributes[name]));
  if (!differing.every(isNear)) return undefined;
  const respelled = differing.map((name) => [name, attributes[name] ?? NO_VALUES] as const);
  return { anchor, respelled: Object.fromEntries(respelled) };
}

/** The same for any two sets of attributes that are near matches under these names. */
export function looseKey(names: readonly string[], attributes: Attributes): string {
  return JSON.stringify(names.map((name) => [name, loose(attributes[name]).sort()]));
}

function shows(held: readonly Value[] | undefined, { add, remove }: Edit): boolean {
  return (
    exceptByKey(add, held, dnKey).length === 0 && except(remove, held).length === remove.length
  );
}

/** Values with the case, spacing and escaping that a server may change taken out. */
function loose(values = NO_VALUES): string[] {
  return [...new Set(values.map((value) => dnKey(value).replace(/\s/g, "")))];
}

/** An object counts once in a run: as added, deleted, renamed, or else modified. */
export function netEffect(earlier: Change["type"] | undefined, now: Change["type"]) {
  return earlier && (earlier === "add" || now === "modify") ? earlier : now;
}
