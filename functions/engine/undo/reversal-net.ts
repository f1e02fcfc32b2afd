import type { Happening, ValueChange } from "../../model/journal.ts";
import type { Reversal } from "../../model/reversal.ts";
import { except, sameValues, union } from "../../model/values.ts";

export type Written = Happening & { readonly kind: "write" };

/** Adds the next write to the net. To go through the same writes again gives the same net. */
export function withWrite(net: Reversal, write: Written): Reversal {
  const { type, dn, newDn, anchor = net.anchor } = write;
  const changes = { ...net.changes };
  for (const [name, change] of Object.entries(write.changes)) {
    changes[name] = netOf(changes[name], change);
  }
  return {
    ...net,
    anchor,
    dn: newDn ?? dn,
    changes: type === "delete" ? {} : changes,
    name: dn && newDn ? { before: net.name?.before ?? dn, after: newDn } : net.name,
    created: type === "add" || net.created,
    deleted: type === "delete" || net.deleted,
    deprovisioned: write.by === "deprovision" || net.deprovisioned,
    disabled: write.disabled ?? net.disabled,
    theirs: write.theirs ? union(net.theirs, write.theirs) : net.theirs,
  };
}

/** Whether a write is to the same account, whose anchor may follow its name. */
export function isContinuedBy({ anchor, dn, name, deleted }: Reversal, write: Written): boolean {
  if (deleted && write.type === "add") return false;
  const names = [dn, name?.before];
  return write.anchor === anchor || (write.dn !== undefined && names.includes(write.dn));
}

export function isVoid({ before, after }: ValueChange): boolean {
  return sameValues(before, after);
}

/** Only the values that went, and those that came. */
export function differenceOf({ before, after }: ValueChange): ValueChange {
  return { before: except(before, after), after: except(after, before), partial: true };
}

function netOf(earlier: ValueChange | undefined, later: ValueChange): ValueChange {
  if (!earlier) return later;
  if (!earlier.partial && !later.partial) return { before: earlier.before, after: later.after };
  const [first, second] = [differenceOf(earlier), differenceOf(later)];
  return differenceOf({
    before: union(first.before, second.before),
    after: union(first.after, second.after),
  });
}
