import { dnKey, isKeyWithin, keyOfBase, splitDn } from "../../model/dn.ts";
import { containerAt, missingParent } from "../containers.ts";
import { formatEntry } from "./entry-text.ts";
import { keyOfParent } from "./names.ts";
import { isInScope, lookupAfter, type Scope } from "./scope.ts";
import type { Tree } from "./tree.ts";

/**
 * Makes the parent of `dn` if it is missing and may be made. Otherwise throws `ObjectError`. A file
 * may hold just a part of a tree, to be loaded into a server that has the rest: so the base may be
 * absent, and where it is, any parent may, except in a mirror.
 */
export function requireParent(tree: Tree, dn: string, scope: Scope): void {
  const { createsParents, mirror } = scope;
  const [key, base] = [keyOfParent(dnKey(dn)), keyOfBase(scope.base)];
  if (tree.holderOf(key) || !isKeyWithin(key, base)) return;
  if (key === base) {
    if (!createsParents || !tree.holderOf(keyOfParent(base))) return;
  } else if (!createsParents) {
    if (mirror || tree.holderOf(base)) throw missingParent(splitDn(dn).parent, scope);
    return;
  }
  const { parent } = splitDn(dn);
  const container = containerAt(parent);
  requireParent(tree, parent, scope);
  const values = lookupAfter([], container);
  tree.add(parent, formatEntry(container, values, scope), isInScope(parent, values, scope));
}
