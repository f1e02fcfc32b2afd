import type { IdentityType, Space } from "../../config/topology.ts";
import type { Change, Edit } from "../../model/change.ts";
import { type Intent, type StagedObject, unlessEmpty } from "../../model/records.ts";
import type { Part, Reversal } from "../../model/reversal.ts";
import { except, exceptByKey, NO_VALUES, union, type Value } from "../../model/values.ts";
import { editBetween } from "../accounts/members.ts";
import { importsOf } from "../accounts/mirror.ts";
import { interimDn } from "../accounts/naming.ts";
import { setBy } from "../staging/confirmation.ts";
import { replacedBy } from "../staging/intent.ts";
import { attributeNamed, negotiates } from "../values/precedence.ts";
import { laterChanges, withLaterNames } from "./reversal-later.ts";
import { isTakenBack, withoutRename, withRdnOf } from "./reversal-names.ts";
import { isVoid } from "./reversal-net.ts";
import {
  flowTo,
  isAlike,
  type PresentChange,
  presentChange,
  type StandingOf,
} from "./reversal-values.ts";

/** A reversal, and our copy of its account. */
export interface Restoring {
  readonly type: IdentityType;
  readonly space: Space;
  readonly identity: string;
  readonly reversal: Reversal;
  readonly object: StagedObject;
  readonly standingOf: StandingOf;
}

/** The next write of a part or, once it needs none, what it has had to leave. */
export interface Progress {
  readonly change?: Change;
  readonly left: readonly string[];
}

const DONE: Progress = { left: [] };

export function progressOf(restoring: Restoring, part: Part): Progress {
  if (restoring.reversal.created) return part === "values" ? withdrawal(restoring) : DONE;
  return part === "name" ? renaming(restoring) : rewriting(restoring, part === "references");
}

export function intentToRestore(restoring: Restoring, change: Change): Intent {
  const { space, identity, reversal, object } = restoring;
  const names = change.type === "delete" ? [] : Object.keys(setBy(space, change, object));
  const isUndo = reversal.undo !== undefined;
  return {
    identity,
    change,
    by: reversal.by,
    was: replacedBy(change, object.attributes),
    restores: {
      theirs: isUndo ? names.filter((name) => speaksAgain(restoring, name)) : names,
      staysOurs: isUndo,
    },
  };
}

/** Negotiation would take a restored word for a fresh edit, and write it over the source's. */
function speaksAgain({ type, space, reversal, object }: Restoring, name: string): boolean {
  const isNegotiated = importsOf(space, object.attributes).some(({ to, sources }) => {
    const attribute = attributeNamed(type, to);
    return sources.includes(name) && attribute && negotiates(attribute, space.slot);
  });
  return reversal.theirs?.includes(name) === true && !isNegotiated;
}

function rewriting(restoring: Restoring, ofReferences: boolean): Progress {
  const { space, reversal, object, standingOf } = restoring;
  const set: Record<string, readonly Value[]> = {};
  const edits: Record<string, Edit> = {};
  const left: string[] = [];
  for (const entry of Object.entries(reversal.changes)) {
    const [name] = entry;
    if (Boolean(flowTo(space, name)?.reference) !== ofReferences) continue;
    const change = presentChange(space, reversal, entry, standingOf);
    if (isVoid(change)) continue;
    const { values, reasons } = restored(restoring, name, change);
    left.push(...reasons.map((reason) => `${space.attributes.get(name) ?? name}: ${reason}`));
    if (values && change.partial) edits[name] = editTo(values, object.attributes[name], change);
    else if (values) set[name] = values;
  }
  if (!unlessEmpty(set) && !unlessEmpty(edits)) return { left };
  const { anchor, dn } = object;
  return { change: { type: "modify", anchor, dn, set, edits: unlessEmpty(edits) }, left };
}

/** A server may have followed a rename by itself, unseen, so a member goes under both names. */
function editTo(
  values: readonly Value[],
  held: readonly Value[] | undefined,
  { today }: PresentChange,
): Edit {
  const { edit } = editBetween(held, values);
  return { ...edit, remove: union(edit.remove, except(edit.remove.map(today), values)) };
}

/** What an attribute should hold, unless it does, and why that is not all that it had. */
function restored({ space, reversal, object }: Restoring, name: string, change: PresentChange) {
  const unless = (reason: string) => ({ values: undefined, reasons: [reason] });
  if (space.secrets.includes(name)) return unless("only a digest of a secret is kept");
  if (!space.attributes.has(name) && !space.mirror?.copies(name)) {
    return unless("the topology no longer names it");
  }
  const { after, keyOf, today, hasLapsed } = change;
  const held = object.attributes[name] ?? NO_VALUES;
  const present = held.map(today);
  const lapsed = exceptByKey(change.before.filter(hasLapsed), present, keyOf);
  const before = except([...new Set(change.before)], lapsed);
  const reasons = lapsed.map((value) => `${value} is gone, or has left`);
  const later = laterChanges(reversal, name, change);

  if (change.partial) {
    const touched = later.flatMap((one) => one.before.concat(one.after));
    const added = except(present, exceptByKey(present, after, keyOf));
    const removed = exceptByKey(before, present, keyOf);
    const going = new Set(exceptByKey(added, touched, keyOf));
    const coming = exceptByKey(removed, touched, keyOf);
    const redone = except(added.concat(removed), [...going, ...coming]);
    reasons.push(...redone.map((value) => `${value} has been edited since`));
    const values = held.filter((value) => !going.has(today(value))).concat(coming);
    return { values: isAlike(values, held) ? undefined : values, reasons };
  }
  if (shows(object, name, change, before)) return { values: undefined, reasons };
  return later.length === 0 && shows(object, name, change, after)
    ? { values: before, reasons }
    : unless("it has been edited since");
}

function shows(
  object: StagedObject,
  name: string,
  { keyOf, today }: PresentChange,
  values: readonly Value[],
): boolean {
  const forms = [object.attributes[name] ?? NO_VALUES, object.sent?.[name]];
  return forms.some((form) => form && isAlike(form.map(today), values, keyOf));
}

function renaming({ space, identity, reversal, object }: Restoring): Progress {
  const { name } = reversal;
  const { anchor, dn } = object;
  if (!name || dn === undefined) return DONE;
  const standsAside = dn === interimDn(space, dn, identity);
  const from = standsAside ? withRdnOf(name.after, dn) : dn;
  const newDn = withLaterNames(reversal, from, withoutRename(from, name, name.before));
  if (newDn !== dn) return { change: { type: "rename", anchor, dn, newDn }, left: [] };
  return isTakenBack(dn, name) ? DONE : { left: ["its name: it has been renamed since"] };
}

/** What becomes of an account that the writes created. */
function withdrawal(restoring: Restoring): Progress {
  const { space, reversal, object } = restoring;
  const { anchor, dn } = object;
  const fate = reversal.undo?.created ?? "keep";
  if (fate === "keep") return { left: ["it was created, and is kept"] };
  if (fate === "disable") {
    if (!unlessEmpty(space.disabled)) {
      return { left: ["it was created, and is kept, as the topology has no `disabled` for it"] };
    }
    const isDisabled = showsDisabled(space, object);
    return isDisabled
      ? DONE
      : { change: { type: "modify", anchor, dn, set: space.disabled }, left: [] };
  }
  const references = space.outbound.flows.flatMap(({ to, reference }) => (reference ? to : []));
  const names = union(Object.keys(reversal.changes), references);
  const edited = names.find((name) => isEditedSinceCreation(restoring, name));
  if (!edited) return { change: { type: "delete", anchor, dn }, left: [] };
  const attribute = space.attributes.get(edited) ?? edited;
  return { left: [`it was created, and is kept, as ${attribute} has been edited since`] };
}

function isEditedSinceCreation(restoring: Restoring, name: string): boolean {
  const { space, reversal, object, standingOf } = restoring;
  // A server may hash a secret.
  if (space.secrets.includes(name) || name in space.disabled) return false;
  const written = reversal.changes[name] ?? { before: NO_VALUES, after: NO_VALUES };
  const change = presentChange(space, reversal, [name, written], standingOf);
  const { after, today, keyOf } = change;
  if (!change.partial && !flowTo(space, name)?.reference) {
    return !shows(object, name, change, after) || laterChanges(reversal, name, change).length > 0;
  }
  // Only a gain counts, since this very undo may have deleted those that it pointed to.
  const present = (object.sent?.[name] ?? object.attributes[name] ?? NO_VALUES).map(today);
  return exceptByKey(present, after, keyOf).length > 0;
}

export function showsDisabled({ disabled }: Space, { attributes, sent }: StagedObject): boolean {
  const wanted = Object.entries(disabled);
  const isSet = ([name, values]: (typeof wanted)[number]) =>
    isAlike(sent?.[name] ?? attributes[name] ?? NO_VALUES, values);
  return wanted.length > 0 && wanted.every(isSet);
}
