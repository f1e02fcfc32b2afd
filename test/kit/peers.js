import { expect } from "vitest";
import { expectAtRest } from "./at-rest.js";
import { ldap } from "./company.js";
import { openDirectory, openSite } from "./site.js";
import { GROUPS, PEOPLE, record } from "./slapd.js";

export const dnOf = (uid) => `uid=${uid},${PEOPLE}`;
export const groupDn = (cn) => `cn=${cn},${GROUPS}`;

export function group(cn, ...uids) {
  return record(groupDn(cn), { objectClass: "groupOfNames", cn, member: uids.map(dnOf) });
}

/** The LDIF that adds or deletes single values. */
export function edit(dn, operation, attribute, ...values) {
  const lines = values.map((value) => `${attribute}: ${value}\n`).join("");
  return `dn: ${dn}\nchangetype: modify\n${operation}: ${attribute}\n${lines}\n`;
}

function bothWays(base, objectClass, [rdn, ...others]) {
  const flows = Object.fromEntries([rdn, ...others].map((name) => [name, name]));
  return {
    base,
    objectClass,
    project: true,
    join: [{ [rdn]: rdn }],
    provision: { rdn },
    deprovision: "delete",
    import: { ...flows },
    export: { ...flows },
  };
}

/**
 * Directories, each with its LDIF, that share people and groups in both directions. Nothing has run.
 * `rules.NAME` is what the topology says of people in one of them.
 */
export async function peers(entries, { person = {}, group: groups } = {}) {
  const opened = Object.entries(entries).map(async ([name, ldif]) => [
    name,
    await openDirectory(ldif),
  ]);
  const directories = Object.fromEntries(await Promise.all(opened));
  const [connectors, rules] = [{}, {}];
  for (const [name, directory] of Object.entries(directories)) {
    rules[name] = bothWays(PEOPLE, "inetOrgPerson", [
      "uid",
      "cn",
      "sn",
      "title",
      "mail",
      "manager",
    ]);
    connectors[name] = ldap(directory, {
      person: rules[name],
      group: groups && bothWays(GROUPS, "groupOfNames", ["cn", "member"]),
    });
  }
  const metaverse = {
    person: { ...person, attributes: { manager: { ref: "person" }, ...person.attributes } },
    group: groups && { ...groups, attributes: { member: { ref: "person" } } },
  };
  const site = await openSite({ name: "peers", metaverse, connectors });

  return {
    ...directories,
    site,
    rules,
    async sync() {
      const report = await site.run();
      expect(await site.inbox()).toEqual([]);
      expect(report.status).toBe("ok");
      return report;
    },
    expectRest: () => expectAtRest(site),
    async expectEverywhere(attribute, expected) {
      for (const [name, directory] of Object.entries(directories)) {
        expect(await holdings(directory, attribute), name).toEqual(expected);
      }
    },
  };
}

/** By the name of each person, or for `member` each group: its values as one text, with DNs cut short. */
export async function holdings(directory, attribute) {
  const entries = await directory.entries(
    `(objectClass=${attribute === "member" ? "groupOfNames" : "inetOrgPerson"})`,
  );
  const short = (value) => value.replace(/^\w+=([^,]*),.*/, "$1");
  return Object.fromEntries(
    entries.map((entry) => [short(entry.dn), (entry[attribute] ?? []).map(short).sort().join(" ")]),
  );
}
