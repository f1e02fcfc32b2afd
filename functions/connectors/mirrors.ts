// What mirrors of a tree have in common, whether it is on a server or in a file.
import type { Space } from "../config/topology.ts";
import type { Change } from "../model/change.ts";
import { dnKey, isWithin, keyOfBase } from "../model/dn.ts";
import { isLeftToServer } from "../model/server-maintained.ts";

export type Mirror = NonNullable<Space["mirror"]>;

/** A change, and its place in the batch. */
export type Numbered = readonly [index: number, change: Change];

/** `name` is in lower case, with its options. A rule for an attribute covers its `;binary` form. */
export function isCopied(mirror: Mirror, name: string): boolean {
  const spellings = [name, name.replace(/;binary(?=;|$)/, "")];
  return !isLeftToServer(name) && spellings.every((spelling) => mirror.copies(spelling));
}

interface Subtree {
  readonly base: string;
  readonly mirror?: Mirror;
}

/** Whether an object may be at `dn`. The base of a mirror is not one of its objects. */
export function holds(subtree: Subtree, dn: string): boolean {
  return isWithin(dn, subtree.base) && !isMirrorBase(subtree, dn);
}

export function isMirrorBase({ mirror }: Subtree, dn: string): boolean {
  return mirror !== undefined && dnKey(dn) === keyOfBase(mirror.base);
}

/**
 * Groups in which no change depends on another. In a mirror, modifies go first, while their DNs
 * hold; then deletes, children first; then adds and renames, parents first.
 */
export function inWaves({ mirror }: Subtree, changes: readonly Change[]): Numbered[][] {
  const waves = new Map<number, Numbered[]>();
  for (const [index, change] of changes.entries()) {
    const rank = mirror ? rankOf(change) : 0;
    const wave = waves.get(rank) ?? [];
    wave.push([index, change]);
    waves.set(rank, wave);
  }
  return [...waves].sort(([left], [right]) => left - right).map(([, wave]) => wave);
}

function rankOf(change: Change): number {
  if (change.type === "modify") return Number.MIN_SAFE_INTEGER;
  const depth = depthOf(change.type === "rename" ? change.newDn : (change.dn ?? ""));
  return change.type === "delete" ? -depth : depth;
}

export function depthOf(dn: string): number {
  const key = dnKey(dn);
  let depth = 1;
  for (let at = key.indexOf(","); at !== -1; at = key.indexOf(",", at + 1)) depth++;
  return depth;
}
