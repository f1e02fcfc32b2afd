import type { ValueChange } from "../../model/journal.ts";
import type { Reversal } from "../../model/reversal.ts";
import { isSameName, rdnOf, withRdnOf } from "./reversal-names.ts";
import { differenceOf, isVoid, type Written, withWrite } from "./reversal-net.ts";
import type { PresentChange } from "./reversal-values.ts";

// What a later run has written is that run's word, even where it is the same as the undone run's.

export interface LaterWrite extends Written {
  readonly run: string;
  /** The later run that this write undoes. */
  readonly takesBack?: string;
}

/** Notes a later write, as far as it touches the same. To go through them all again does no harm. */
export function withLaterWrite(reversal: Reversal, write: LaterWrite): Reversal {
  const { run, takesBack } = write;
  const known = reversal.later?.[takesBack ?? run] ?? { changes: {} };
  const net = takesBack ? known : withWrite({ ...reversal, name: undefined, ...known }, write);
  const stays = (name: string) => name in reversal.changes && !(takesBack && name in write.changes);
  const changes = Object.entries(net.changes).filter(([name]) => stays(name));
  const name = reversal.name && !(takesBack && write.newDn) ? net.name : undefined;
  const later = { ...reversal.later };
  delete later[takesBack ?? run];
  if (name || changes.length > 0)
    later[takesBack ?? run] = { changes: Object.fromEntries(changes), name };
  return { ...reversal, later };
}

/** What later runs did to an attribute, beyond following the renames of those that it points to. */
export function laterChanges(
  { later = {} }: Reversal,
  name: string,
  { today }: PresentChange,
): ValueChange[] {
  return Object.values(later)
    .flatMap(({ changes }) => changes[name] ?? [])
    .map(({ before, after }) =>
      differenceOf({ before: before.map(today), after: after.map(today) }),
    )
    .filter((change) => !isVoid(change));
}

/** `wanted`, but with each part of `dn` that a later run has chosen. */
export function withLaterNames({ later = {} }: Reversal, dn: string, wanted: string): string {
  const renames = Object.values(later).flatMap(({ name }) => name ?? []);
  const isNamed = renames.some(({ before, after }) => rdnOf(before) !== rdnOf(after));
  const isMoved = renames.some(({ before, after }) => !isSameName(withRdnOf(after, before), after));
  if (!isNamed && !isMoved) return wanted;
  const chosen = withRdnOf(isNamed ? dn : wanted, isMoved ? dn : wanted);
  return isSameName(chosen, dn) ? dn : chosen;
}
