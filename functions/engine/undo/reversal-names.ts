import { dnKey, formatRdn, splitDn } from "../../model/dn.ts";
import type { Rename } from "../../model/reversal.ts";

// A DN's own name and its parent change for different reasons, so each is taken back by itself.

/** `dn`, where each part that is as the rename left it gives way to that of `other`. */
export function withoutRename(dn: string, { before, after }: Rename, other: string): string {
  const chosen = (keyOf: (dn: string) => string) => {
    const isItsDoing = keyOf(before) !== keyOf(after) && keyOf(dn) === keyOf(after);
    return isItsDoing && keyOf(dn) !== keyOf(other) ? other : dn;
  };
  const [named, placed] = [chosen(rdnOf), chosen(parentOf)];
  if (named === placed) return named;
  return withRdnOf(named, placed);
}

/** Whether every part that the rename changed is as it was before. */
export function isTakenBack(dn: string, { before, after }: Rename): boolean {
  return [rdnOf, parentOf].every(
    (keyOf) => keyOf(before) === keyOf(after) || keyOf(dn) === keyOf(before),
  );
}

export function withRdnOf(named: string, placed: string): string {
  return `${formatRdn(splitDn(named).rdn)},${splitDn(placed).parent}`;
}

/** A change of case is a rename, so only the attribute's name is folded. */
export function rdnOf(dn: string): string {
  const { rdn } = splitDn(dn);
  return formatRdn(rdn.map((part) => ({ ...part, attribute: part.attribute.toLowerCase() })));
}

export function isSameName(one: string, other: string): boolean {
  return rdnOf(one) === rdnOf(other) && parentOf(one) === parentOf(other);
}

function parentOf(dn: string): string {
  return dnKey(splitDn(dn).parent);
}
