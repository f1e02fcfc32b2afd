import { expect } from "vitest";
import { recordedRun } from "./at-rest.js";
import { ldap } from "./company.js";
import { openDirectory, openSite } from "./site.js";
import { account, GROUPS, PEOPLE, parseLdif, record } from "./slapd.js";

/** Groups have names that start with a capital, and people do not. A DN stands for itself. */
export function dnOf(name) {
  if (name.includes("=")) return name;
  return /^[A-Z]/.test(name) ? `cn=${name},${GROUPS}` : `uid=${name},${PEOPLE}`;
}

/** `description` is the anchor in a source file, so that an entry can be renamed there. */
export function person(uid, more) {
  return account(uid, { description: uid, ...more });
}

export function group(cn, names, more) {
  const member = names.length > 0 ? names.map(dnOf) : "";
  return record(dnOf(cn), { objectClass: "groupOfNames", cn, description: cn, member, ...more });
}

export const people = (uids) => uids.map((uid) => person(uid)).join("");

export const numbered = (count) => Array.from({ length: count }, (_, index) => `u${index}`);

const PERSON = { base: PEOPLE, objectClass: "inetOrgPerson", join: [{ uid: "uid" }] };
const GROUP = { base: GROUPS, objectClass: "groupOfNames", join: [{ cn: "cn" }] };
const NAMES = { uid: "uid", cn: "cn", sn: "sn" };

/**
 * People and groups go from a source to a target: LDIF files, unless `servers` has their options.
 * `members` are the options of the export of `member`, and `accounts` adds to the rules for people.
 */
export async function twoTrees({ servers = {}, existing = "", members, accounts, tuning } = {}) {
  const source = servers.source && (await openDirectory("", servers.source));
  const target = servers.target && (await openDirectory(existing, servers.target));
  const connector = (server, path, objects) =>
    server ? ldap(server, objects) : { kind: "ldif", path, objects };
  const projects = { project: true, anchor: source ? undefined : "description" };
  const makes = (rdn) => ({ provision: { rdn }, deprovision: "delete" });
  const from = {
    person: { ...PERSON, ...projects, import: { ...NAMES, title: "title" } },
    group: { ...GROUP, ...projects, import: { cn: "cn", members: "member" } },
  };
  const member = { from: "members", ...members };
  const to = {
    person: { ...PERSON, ...makes("uid"), export: NAMES, ...accounts },
    group: { ...GROUP, ...makes("cn"), export: { cn: "cn", member } },
  };
  const file = {
    name: "groups",
    metaverse: { group: { attributes: { members: { ref: ["person", "group"] } } } },
    connectors: {
      source: connector(source, "source.ldif", from),
      target: connector(target, "target.ldif", to),
    },
  };
  const site = await openSite(file, { tuning });
  if (!target) await site.write("target.ldif", existing);
  const entries = async () => target?.entries() ?? parseLdif(await site.read("target.ldif"));

  /** Replaces a source file, or writes to a source server, and expects a run that needs nobody. */
  async function sync(ldif) {
    await (source ? source.write(ldif) : site.write("source.ldif", ldif));
    const report = await recordedRun(site);
    expect(await site.inbox()).toEqual([]);
    expect(report.status).toBe("ok");
    return report;
  }
  return { site, source, target, sync, groups: async () => groupsIn(await entries()) };
}

/** The names of each group's members, in order. The placeholder is the empty name. */
export function groupsIn(entries) {
  const nameIn = (dn) => dn.replace(/^\w+=|,(ou|dc)=.*$/g, "");
  const groups = entries.filter(({ member }) => member);
  return Object.fromEntries(groups.map(({ cn, member }) => [cn[0], member.map(nameIn).sort()]));
}
