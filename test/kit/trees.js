import { isUtf8 } from "node:buffer";
import { expect } from "vitest";
import { ldap } from "./company.js";
import { clientOf } from "./server-process.js";
import { openDirectory, openSite } from "./site.js";
import { record } from "./slapd.js";

export const OLD = "o=old";
export const NEW = "dc=new,dc=test";
export const SECRET_KEY = "a key that is long enough";

// The records below write `~` for the base, in DNs and in values.

export const unit = (dn, more) => entry(dn, { objectClass: "organizationalUnit", ...more });
export const team = (dn, ...member) => entry(dn, { objectClass: "groupOfNames", member });
export const user = (dn, more) =>
  entry(dn, { objectClass: "inetOrgPerson", sn: "Someone", ...more }, { cn: "Someone" });

/** Where the RDN is plain, its value goes without saying. */
export function entry(dn, attributes, defaults) {
  const [, name, value] = /^(\w+)=([^,+\\]*),/.exec(dn) ?? [];
  return record(dn, { ...defaults, ...(name && { [name]: value }), ...attributes });
}

export function move(dn, rdn, parent) {
  const under = parent ? `newsuperior: ${parent}\n` : "";
  return `dn: ${dn}\nchangetype: modrdn\nnewrdn: ${rdn}\ndeleteoldrdn: 1\n${under}\n`;
}

export function under(base, ldif) {
  const placed = (text) => text.replace(/~$/gm, base);
  return placed(ldif).replace(/(?<=:: ).*/g, (value) => {
    const bytes = Buffer.from(value, "base64");
    // A certificate may hold a tilde by chance.
    return isUtf8(bytes) ? Buffer.from(placed(bytes.toString())).toString("base64") : value;
  });
}

/** By DN, each entry's sorted `name: value` lines. Bytes that are no text stay in base 64. */
export function treeIn(ldif, base) {
  const lineOf = ([, name, inBase64, value]) => {
    const bytes = Buffer.from(value, inBase64 ? "base64" : "utf8");
    const text = Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : value;
    return `${name.toLowerCase()}: ${text.endsWith(base) ? `${text.slice(0, -base.length)}~` : text}`;
  };
  const records = ldif.replaceAll("\n ", "").split("\n\n");
  const entries = records
    .map((text) => Array.from(text.matchAll(/^(?!version)([^:\n]+):(:?) ?(.*)$/gm), lineOf))
    .filter(([dn]) => dn?.endsWith(",~"));
  return Object.fromEntries(entries.map(([dn, ...lines]) => [dn.slice(4), lines.sort()]));
}

/** A server, seen from one of its entries. */
export function treeOn(server, base) {
  const { run } = clientOf(server, base);
  const read = async (...names) =>
    treeIn(await run("ldapsearch", ["-LLL", "-b", base, "(objectClass=*)", ...names]), base);
  return {
    ...server,
    base,
    read,
    write: (ldif) => server.write(under(base, ldif)),
    mirror: (rules) => ldap(server, { entry: { base, mirror: true, ...rules } }),
    as: (dn, password) => clientOf({ ...server, bindDn: under(base, dn), password }),
    canBind(dn, password) {
      const refused = (error) => (error.code === 49 ? false : Promise.reject(error));
      return this.as(dn, password).run("ldapwhoami", []).then(Boolean, refused);
    },
  };
}

/** An OpenLDAP whose suffix is `OLD` or `NEW`. */
export async function openTree(suffix, ldif = "", options = {}) {
  const objectClass = suffix === OLD ? "organization" : "domain";
  const server = await openDirectory("", { ...options, suffix, empty: true });
  const tree = treeOn(server, suffix);
  await tree.write(record(suffix, { objectClass }) + ldif);
  return tree;
}

export const INTO = { provision: true, deprovision: "delete" };

/** Two directories, of which the old is mirrored into the new. Nothing has run. */
export async function mirrored(ldif, { existing, mirror = true, servers = {}, tuning } = {}) {
  const [source, target] = await Promise.all([
    openTree(OLD, ldif, servers.source),
    openTree(NEW, existing, servers.target),
  ]);
  const connectors = {
    source: source.mirror({ mirror, project: true }),
    target: target.mirror({ mirror, ...INTO }),
  };
  const site = await openSite({ name: "trees", secretKey: SECRET_KEY, connectors }, { tuning });
  return {
    source,
    target,
    site,
    rules: { source: connectors.source.objects.entry, target: connectors.target.objects.entry },
    expectAlike: async () => expect(await target.read()).toEqual(await source.read()),
  };
}
