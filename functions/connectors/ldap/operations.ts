import type { Change, Edit } from "../../model/change.ts";
import { dnKey, formatRdn, splitDn } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { type Attributes, NO_VALUES, type Value } from "../../model/values.ts";
import { holds } from "../mirrors.ts";
import { flagChanges, type Numbers } from "./accounts/flags.ts";
import { unlockingWithPassword, withOwnLock } from "./accounts/locks.ts";
import { storedValues, storedValuesOfNew } from "./accounts/stored-values.ts";
import type { AttributeList, Modification, Operation } from "./protocol.ts";
import { descriptionOf, type Scope } from "./scope.ts";

/** The empty DN, which stands in where a group must have a member and has none. */
const PLACEHOLDER = [""];

/**
 * The one LDAP operation that makes a change to the entry at `dn`. `held` has the numbers whose
 * flags it changes. Throws `ObjectError`.
 */
export function operationFor(
  change: Change,
  dn: string,
  scope: Scope,
  held: Numbers = {},
): Operation {
  switch (change.type) {
    case "add": {
      requireInScope(dn, scope);
      const set = scope.isActiveDirectory
        ? storedValuesOfNew(change.set, scope)
        : withOwnLock(change.set, scope);
      return { type: "add", dn, attributes: newAttributes(set, scope) };
    }
    case "modify": {
      const set = scope.isActiveDirectory
        ? storedValues(change.set, scope)
        : withOwnLock(change.set, scope);
      const edits = Object.entries(change.edits ?? {});
      const attributes = [
        ...replacements(set, scope),
        ...unlockingWithPassword(set, scope),
        ...flagChanges(change.set, held),
        ...edits.flatMap(([key, edit]) => valueChanges(key, edit, scope)),
      ];
      return { type: "modify", dn, attributes };
    }
    case "rename":
      requireInScope(change.newDn, scope);
      return renaming(dn, change.newDn);
    case "delete":
      return { type: "delete", dn };
  }
}

/** No read would show an entry outside the base, so it would be taken for deleted. */
function requireInScope(dn: string, scope: Scope): void {
  if (!holds(scope, dn)) throw new ObjectError(`${dn} is not under the \`base\`, ${scope.base}.`);
}

function newAttributes(set: Attributes, scope: Scope): AttributeList {
  const attributes = attributeList(set, scope).filter(([, values]) => values.length > 0);
  if (!set.objectclass) attributes.push(["objectClass", scope.classes]);
  const required =
    scope.mirror && set.objectclass
      ? scope.requiredMembersOf(set.objectclass)
      : scope.requiredMembers;
  for (const key of required) if (!set[key]?.length) attributes.push([key, PLACEHOLDER]);
  return attributes;
}

function replacements(set: Attributes, scope: Scope): Modification[] {
  const emptied = scope.requiredMembers.filter((key) => set[key]?.length === 0);
  const filled = { ...set, ...Object.fromEntries(emptied.map((key) => [key, PLACEHOLDER])) };
  return attributeList(filled, scope).map(([name, values]) => [name, values, "replace"]);
}

/** Deletes go first, so that a value can give way to another spelling of itself. */
function valueChanges(key: string, edit: Edit, scope: Scope): Modification[] {
  const { add, remove, wasEmpty, becomesEmpty } = edit;
  const swaps = wasEmpty !== becomesEmpty && scope.requiredMembers.includes(key);
  const description = descriptionOf(scope, key);
  const both: Modification[] = [
    [description, swaps && wasEmpty ? remove.concat(PLACEHOLDER) : remove, "delete"],
    [description, swaps && becomesEmpty ? add.concat(PLACEHOLDER) : add, "add"],
  ];
  // To delete no values would delete them all.
  return both.filter(([, values]) => values.length > 0);
}

function attributeList(set: Attributes, scope: Scope): [string, readonly Value[]][] {
  return Object.keys(set).map((key) => {
    const values = set[key] ?? NO_VALUES;
    if (key === "objectclass" && !scope.mirror) return [key, withClasses(values, scope)];
    return [descriptionOf(scope, key), values];
  });
}

function withClasses(exported: readonly Value[], { classes }: Scope): readonly Value[] {
  const isNew = (name: string) => !classes.some((own) => own.toLowerCase() === name.toLowerCase());
  return classes.concat(exported.filter(isNew));
}

function renaming(dn: string, newDn: string): Operation {
  const from = splitDn(dn);
  const to = splitDn(newDn);
  return {
    type: "rename",
    dn,
    newRdn: formatRdn(to.rdn),
    // Some servers ask for more rights when a parent is given, even the same one.
    newParent: dnKey(from.parent) === dnKey(to.parent) ? undefined : to.parent,
  };
}
