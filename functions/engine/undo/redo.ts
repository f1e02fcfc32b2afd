import type { Space } from "../../config/topology.ts";
import type { Ask } from "../../model/approval.ts";
import { fact } from "../../model/facts.ts";
import type { ValueChange } from "../../model/journal.ts";
import { type StagedObject, unlessEmpty } from "../../model/records.ts";
import type { Reversal } from "../../model/reversal.ts";
import { except, exceptByKey, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import type { Difference } from "../accounts/export-flow.ts";
import { namingAttributes } from "../accounts/naming.ts";
import { isWithheld } from "../rules/approvals.ts";
import { isSameName, rdnOf, withoutRename } from "./reversal-names.ts";
import { isVoid } from "./reversal-net.ts";
import { isAlike, type PresentChange, presentChange, type StandingOf } from "./reversal-values.ts";

export interface Place {
  readonly space: Space;
  readonly object: StagedObject;
  readonly standingOf: StandingOf;
}

export interface Sifted {
  /** What may be written. */
  readonly rest?: Difference;
  /** The part of the reversal that the rules would do again, if any. */
  readonly redone?: Reversal;
}

type Update = Extract<Difference, { kind: "update" }>;

/** Takes out of a difference exactly what would do again what was undone. */
export function withoutRedo(place: Place, reversal: Reversal, difference?: Difference): Sifted {
  if (!difference) return {};
  if (difference.kind === "update") return siftUpdate(place, reversal, difference);
  // A real leaver goes ahead. The rest stays held until they have gone, since they may be back.
  return { rest: reversal.deprovisioned ? undefined : difference, redone: reversal };
}

/** What remains of a hold. What lacks approval is in no difference, and yet has not been mended. */
export function remainderOf(
  place: Place,
  hold: Reversal,
  difference: Difference | undefined,
  asks: readonly Ask[],
): Reversal | undefined {
  const { redone } = withoutRedo(place, hold, difference);
  const withheld = asks.filter(isWithheld).map(({ name }) => name);
  if (withheld.length === 0) return redone;
  if (asks.some(({ name }) => name === fact.event)) return hold;
  const waiting = Object.entries(hold.changes).filter(([name]) => withheld.includes(name));
  const { dn } = place.object;
  const naming = dn === undefined ? [] : [fact.parent, ...namingAttributes(dn)];
  const name = naming.some((one) => withheld.includes(one)) ? hold.name : redone?.name;
  if (hold.created || (!name && waiting.length === 0)) return redone;
  const rest = redone ?? { ...hold, changes: {}, disabled: undefined, deprovisioned: undefined };
  return { ...rest, name, changes: { ...rest.changes, ...Object.fromEntries(waiting) } };
}

function siftUpdate(place: Place, reversal: Reversal, difference: Update): Sifted {
  const { space, object, standingOf } = place;
  const set = { ...difference.set };
  const changes: Record<string, ValueChange> = {};
  for (const entry of reversal.created ? [] : Object.entries(reversal.changes)) {
    const [name, undone] = entry;
    const wanted = set[name];
    if (!wanted) continue;
    const held = object.attributes[name] ?? NO_VALUES;
    const change = presentChange(space, reversal, entry, standingOf);
    const found = (change.partial ? inList : inWhole)({ undone, change, held, wanted });
    if (!found) continue;
    changes[name] = found.redone;
    if (sameValues(found.values, held)) delete set[name];
    else set[name] = found.values;
  }

  const staysDisabled = difference.enables && wasDisabledByUndo(reversal);
  const newDn = permittedDn(reversal, difference.newDn, object.dn);
  const keepsRdn =
    object.dn && difference.newDn && rdnOf(newDn ?? object.dn) !== rdnOf(difference.newDn);
  const waiting = [
    ...(staysDisabled ? Object.keys(space.disabled) : []),
    ...(keepsRdn ? namingAttributes(object.dn) : []),
  ];
  for (const name of waiting) delete set[name];

  const name = newDn === difference.newDn ? undefined : reversal.name;
  const disabled = staysDisabled ? false : undefined;
  const enables = difference.enables && !staysDisabled;
  const isRedone = name || staysDisabled || unlessEmpty(changes);
  return {
    rest: newDn || unlessEmpty(set) ? { ...difference, set, newDn, enables } : undefined,
    redone: isRedone && { ...reversal, changes, name, disabled, deprovisioned: undefined },
  };
}

function wasDisabledByUndo({ disabled, created, undo }: Reversal): boolean {
  return created ? undo?.created === "disable" : disabled === false;
}

function permittedDn({ name }: Reversal, newDn: string | undefined, dn: string | undefined) {
  if (!name || newDn === undefined || dn === undefined) return newDn;
  const permitted = withoutRename(newDn, name, dn);
  return permitted !== newDn && isSameName(permitted, dn) ? undefined : permitted;
}

interface Attribute {
  /** As it is stored, and under today's names. */
  readonly undone: ValueChange;
  readonly change: PresentChange;
  readonly held: readonly Value[];
  readonly wanted: readonly Value[];
}

function inWhole({ undone, change, held, wanted }: Attribute) {
  const { after, keyOf, today, hasLapsed } = change;
  // The same undo may have deleted the account that the run pointed to.
  const forms = [after, after.filter((value) => !hasLapsed(value))];
  if (isVoid(change) || !forms.some((form) => isAlike(wanted, form, keyOf))) return undefined;
  const values = held.map(today).filter((value) => !hasLapsed(value));
  return isAlike(values, wanted, keyOf) ? undefined : { values, redone: undone };
}

function inList({ undone, change, held, wanted }: Attribute) {
  const { before, after, keyOf, today, hasLapsed } = change;
  const present = held.map(today);
  const among = (values: readonly Value[], others: readonly Value[]) =>
    except(values, exceptByKey(values, others, keyOf));
  const kept = among(exceptByKey(present, wanted, keyOf), before).filter((one) => !hasLapsed(one));
  const barred = among(exceptByKey(wanted, present, keyOf), after);
  if (kept.length + barred.length === 0) return undefined;
  const storedAs = (stored: readonly Value[], values: readonly Value[]) => {
    const names = new Set(among(stored.map(today), values));
    return stored.filter((value) => names.has(today(value)));
  };
  return {
    values: except(wanted, barred).concat(kept),
    redone: {
      ...undone,
      before: storedAs(undone.before, kept),
      after: storedAs(undone.after, barred),
    },
  };
}
