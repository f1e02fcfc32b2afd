import { checkDn, dnKey, isWithin, parseDn, splitDn } from "../../../model/dn.ts";
import { ObjectError } from "../../../model/errors.ts";
import { readValue } from "../fields.ts";
import { rebased } from "../names.ts";
import type { ChangeRecord, NewName } from "./change-records.ts";
import type { Held, HeldTree } from "./held-tree.ts";

// What a directory does for a change record. Each throws `ObjectError` before it changes anything.

const TREE_DELETE = "1.2.840.113556.1.4.805";
/** The others only lift a server's checks: ManageDsaIT, permissive modify and relax rules. */
const KNOWN_CONTROLS = [
  TREE_DELETE,
  "2.16.840.1.113730.3.4.2",
  "1.2.840.113556.1.4.1413",
  "1.3.6.1.4.1.4203.666.5.12",
];

export function requireKnownControls({ controls }: ChangeRecord): void {
  const unknown = controls.find(
    ({ oid, isCritical }) => isCritical && !KNOWN_CONTROLS.includes(oid),
  );
  if (unknown) throw new ObjectError(`its critical control ${unknown.oid} is unknown`);
}

export function deleteEntry(tree: HeldTree, dn: string, { controls }: ChangeRecord): void {
  const subtree = subtreeAt(tree, dn);
  const top = tree.at(dn);
  if (subtree.some((entry) => entry !== top) && !controls.some(({ oid }) => oid === TREE_DELETE)) {
    throw new ObjectError("there are entries under it");
  }
  for (const entry of subtree) tree.remove(entry);
}

/** Gives the entries that have moved. */
export function renameEntry(tree: HeldTree, dn: string, record: ChangeRecord & NewName): Held[] {
  const subtree = subtreeAt(tree, dn);
  const newDn = newDnOf(record);
  if (dnKey(newDn) !== dnKey(dn)) {
    if (isWithin(newDn, dn)) throw new ObjectError("an entry cannot move under itself");
    if (tree.subtreeOf(newDn).length > 0) throw new ObjectError("its new name is taken");
  }
  tree.at(dn)?.attributes.rename(record.deletesOldRdn ? splitDn(dn).rdn : [], splitDn(newDn).rdn);
  for (const entry of subtree) tree.remove(entry);
  for (const entry of subtree) {
    entry.dn = rebased(entry.dn, dn, newDn);
    tree.add(entry);
  }
  return subtree;
}

export function newDnOf({ dn, newRdn, newSuperior }: ChangeRecord & NewName): string {
  const rdn = readValue(newRdn);
  if (parseDn(rdn).length !== 1) throw new ObjectError(`"${rdn}" is not one RDN`);
  const parent = newSuperior ? readValue(newSuperior) : splitDn(readValue(dn)).parent;
  checkDn(parent);
  return parent === "" ? rdn : `${rdn},${parent}`;
}

export function noSuchEntry(): ObjectError {
  return new ObjectError("there is no such entry");
}

function subtreeAt(tree: HeldTree, dn: string): Held[] {
  const subtree = tree.subtreeOf(dn);
  if (subtree.length === 0) throw noSuchEntry();
  return subtree;
}
