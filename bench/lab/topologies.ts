import { ldap } from "../../test/kit/company.js";
import { GROUPS, PEOPLE } from "../../test/kit/slapd.js";
import type { Directory } from "./directory.ts";
import { attributesAt } from "./people.ts";

const GROUP = { base: GROUPS, objectClass: "groupOfNames", join: [{ cn: "cn" }] };

export const GROUP_TYPE = { attributes: { members: { ref: "person" } } };

export const GROUP_TARGET = {
  ...GROUP,
  provision: { rdn: "cn" },
  deprovision: "delete",
  export: { cn: "cn", member: "members" },
};

export function sameNames(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, name]));
}

/** One directory's people are copied to another, with their ten attributes. */
export function copyOfPeople(source: Directory, target: Directory, changes = "auto") {
  const flows = sameNames(Object.keys(attributesAt(0)));
  const scope = { base: PEOPLE, objectClass: "inetOrgPerson", join: [{ uid: "uid" }] };
  const accounts = { ...scope, provision: { rdn: "uid" }, deprovision: "delete", export: flows };
  return {
    name: "bench",
    connectors: {
      source: { ...ldap(source, { person: { ...scope, project: true, import: flows } }), changes },
      target: ldap(target, { person: accounts }),
    },
  };
}

export function copyOfPeopleAndGroups(source: Directory, target: Directory) {
  const file = copyOfPeople(source, target);
  const { connectors } = file;
  connectors.source.objects.group = {
    ...GROUP,
    project: true,
    import: { cn: "cn", members: "member" },
  };
  connectors.target.objects.group = GROUP_TARGET;
  return { ...file, metaverse: { group: GROUP_TYPE } };
}
