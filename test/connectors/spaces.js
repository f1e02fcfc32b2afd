import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ldapSettings } from "../../functions/config/kinds/ldap.ts";
import { localFile } from "../../functions/connectors/file/local-file.ts";
import { ldapConnector } from "../../functions/connectors/ldap/index.ts";
import { ldifConnector } from "../../functions/connectors/ldif/index.ts";

/**
 * The settings of an object, and what the rules make of its space.
 *
 * @typedef {object} Kind
 * @property {string} base
 * @property {string | string[]} [objectClass]
 * @property {string} [filter]
 * @property {string[]} [attributes] those that the rules name
 * @property {boolean} [createsParents]
 * @property {boolean} [timed]
 * @property {{omit?: string[]}} [mirror]
 */

/** @param {Record<string, Kind>} kinds */
export function onServer({ url, bindDn, password, caFile }, kinds, more) {
  const login = { kind: "ldap", url, bindDn, password, caFile };
  const settings = ldapSettings.parse({ ...login, changes: "scan", ...more, objects: {} });
  return using(ldapConnector(planOf(settings, kinds)), kinds);
}

/** @param {Record<string, Kind>} kinds */
export function inLdif(content, kinds) {
  const folder = mkdtempSync(join(tmpdir(), "rejoin-ldif-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, "tree.ldif");
  writeFileSync(path, content);
  const plan = planOf({ kind: "ldif", path, encoding: "utf-8" }, kinds);
  const text = () => readFileSync(path, "utf8");
  return { ...using(ldifConnector(plan, localFile(path)), kinds), text };
}

function planOf(settings, kinds) {
  const spaces = Object.entries(kinds).map(([objectType, kind]) => spaceOf(objectType, kind));
  return { name: "tree", settings: { ...settings, objects: kinds }, spaces };
}

function spaceOf(objectType, { base, attributes = [], createsParents, timed, mirror }) {
  const named = new Map(attributes.map((name) => [name.toLowerCase(), name]));
  const copies = (name) =>
    !named.has(name) && !mirror.omit?.includes(name) && name !== "userpassword";
  return {
    id: `tree/${objectType}`,
    objectType,
    type: "thing",
    project: true,
    attributes: named,
    secrets: [],
    outbound: { flows: [] },
    timed,
    provision: { createsParents },
    mirror: mirror && { base, copies },
  };
}

/** `read`, `write` and `at` are for the first kind. */
function using(connector, kinds) {
  onTestFinished(() => connector.close());
  const [first] = Object.keys(kinds);
  async function read(type = first) {
    const pages = [];
    for await (const page of connector.read()) if (page.type === type) pages.push(page);
    return pages.flatMap((page) => page.entries);
  }
  return {
    connector,
    read,
    write: (...changes) => connector.write(first, changes),
    at: async (dn) => (await read()).find((entry) => entry.dn.toLowerCase() === dn.toLowerCase()),
  };
}

/** What a change search gives, by object type. */
export async function searched({ connector }, checkpoint) {
  const pages = [];
  const end = await connector.changes.since(checkpoint, async (page) => pages.push(page));
  const of = (type) => pages.filter((page) => page.type === type);
  return {
    ...end,
    entries: (type) => of(type).flatMap((page) => page.entries),
    gone: (type) => of(type).flatMap((page) => page.gone),
  };
}

export async function swept({ connector }) {
  const marks = [];
  for await (const page of connector.changes.sweep.list()) marks.push(...page.marks);
  return marks;
}

export const changing = ({ anchor, dn }, type, more) => ({ type, anchor, dn, ...more });
export const statuses = (outcomes) => outcomes.map(({ status, message }) => message ?? status);
export const dnsOf = (entries) => entries.map(({ dn }) => dn).sort();

export function editing(entry, name, edit) {
  const whole = { add: [], remove: [], wasEmpty: false, becomesEmpty: false, ...edit };
  return changing(entry, "modify", { set: {}, edits: { [name]: whole } });
}
