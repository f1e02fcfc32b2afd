import { ldap } from "../../test/kit/company.js";
import { GROUPS, PEOPLE, record } from "../../test/kit/slapd.js";
import { type Directory, edit, FOR_GROUPS, openDirectory } from "../lab/directory.ts";
import type { Lab } from "../lab/lab.ts";
import { dnAt, entryAt, listOf, oneIn, PROMOTED } from "../lab/people.ts";
import { openSite } from "../lab/site.ts";
import { copyOfPeople, copyOfPeopleAndGroups } from "../lab/topologies.ts";
import { asTarget, type Scene, type Shape } from "./shape.ts";

const GROUPS_OF_A_PERSON = 5;
const UNITS_IN_A_UNIT = 10;
const PEOPLE_IN_A_UNIT = 50;

/** A directory feeds another in each of these. They differ from `copy` in one way each. */
export const FROM_DIRECTORY: Record<string, Shape> = {
  copy: (lab, size) =>
    between(lab, copyOfPeople, listOf(size, entryAt), promotions(listOf(size, dnAt))),

  "many-groups": withGroupsOf(20),
  departments: withGroupsOf(400),

  mirror(lab, size) {
    const units = listOf(Math.ceil(size / PEOPLE_IN_A_UNIT), (index) =>
      record(unitAt(index), { objectClass: "organizationalUnit", ou: `unit${index}` }),
    );
    const parentOf = (index: number) => unitAt(Math.floor(index / PEOPLE_IN_A_UNIT));
    const people = listOf(size, (index) => entryAt(index, parentOf(index)));
    const dns = listOf(size, (index) => dnAt(index, parentOf(index)));
    return between(lab, wholeTree, [...units, ...people], promotions(dns));
  },
};

function withGroupsOf(members: number): Shape {
  return (lab, size) => {
    const groups = listOf(Math.floor((size * GROUPS_OF_A_PERSON) / members), (index) => ({
      dn: `cn=g${index},${GROUPS}`,
      cn: `g${index}`,
      // A prime stride draws each group's members from all over.
      member: listOf(members, (place) => dnAt(((index * members + place) * 7919) % size)),
    }));
    const entries = groups.map(({ dn, ...rest }) =>
      record(dn, { objectClass: "groupOfNames", ...rest }),
    );
    const exits = oneIn(100, groups).map(({ dn, member }) =>
      edit(dn, "delete", "member", ...member.slice(0, 1)),
    );
    return between(
      lab,
      copyOfPeopleAndGroups,
      [...listOf(size, entryAt), ...entries],
      [...promotions(listOf(size, dnAt)), ...exits],
    );
  };
}

async function between(
  lab: Lab,
  topologyFor: (source: Directory, target: Directory) => object,
  entries: readonly string[],
  changes: readonly string[],
): Promise<Scene> {
  const source = await openDirectory(lab, FOR_GROUPS);
  const target = await openDirectory(lab, FOR_GROUPS);
  await source.write(entries.join(""));
  return {
    site: await openSite(lab, topologyFor(source, target)),
    targets: [asTarget(target)],
    change: () => source.write(changes.join("")),
  };
}

function promotions(dns: readonly string[]): string[] {
  return oneIn(100, dns).map((dn) => edit(dn, "replace", "title", PROMOTED));
}

function unitAt(index: number): string {
  const parent = index === 0 ? PEOPLE : unitAt(Math.floor((index - 1) / UNITS_IN_A_UNIT));
  return `ou=unit${index},${parent}`;
}

function wholeTree(source: Directory, target: Directory) {
  const tree = { base: PEOPLE, mirror: true };
  return {
    name: "bench",
    connectors: {
      source: ldap(source, { entry: { ...tree, project: true } }),
      target: ldap(target, { entry: { ...tree, provision: true, deprovision: "delete" } }),
    },
  };
}
