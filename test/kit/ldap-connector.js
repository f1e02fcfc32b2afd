import { onTestFinished } from "vitest";
import { ldapSettings } from "../../functions/config/kinds/ldap.ts";
import { ldapConnector } from "../../functions/connectors/ldap/index.ts";
import { startFaultProxy } from "./fault-proxy.js";
import { GROUPS, PEOPLE, record, SUFFIX, startDirectory } from "./slapd.js";

export const PERSON = {
  base: PEOPLE,
  objectClass: "inetOrgPerson",
  attributes: ["uid", "cn", "sn", "title", "mail"],
};
export const GROUP = { base: GROUPS, objectClass: "groupOfNames", attributes: ["cn", "member"] };

/** Unlike the administrator, this account is subject to limits and ACLs. */
export const SERVICE = { bindDn: `cn=service,${SUFFIX}`, password: "battery-staple" };

/** A directory that lasts as long as the test, and that has the `SERVICE` account. */
export async function directoryForTest(options) {
  const directory = await startDirectory(options);
  onTestFinished(() => directory.destroy());
  const service = { objectClass: "person", sn: "service", userPassword: SERVICE.password };
  await directory.write(record(SERVICE.bindDn, service));
  return directory;
}

export async function proxyForTest(url) {
  const proxy = await startFaultProxy(url);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** A connector that lasts as long as the test. Each object lists the `attributes` that rules name. */
export function connectorTo({ url, bindDn, password }, more = {}) {
  const { objects = { person: PERSON }, ...overrides } = more;
  const types = Object.entries(objects);
  const settings = ldapSettings.parse({
    ...{ kind: "ldap", url, bindDn, password, ...overrides },
    objects: Object.fromEntries(types.map(([type, { attributes, ...rest }]) => [type, rest])),
  });
  const spaces = types.map(([type, { attributes }]) => ({
    id: `directory/${type}`,
    objectType: type,
    attributes: new Map(attributes.map((name) => [name.toLowerCase(), name])),
    secrets: [],
    outbound: { flows: [] },
  }));
  const connector = ldapConnector({ name: "directory", settings, spaces });
  onTestFinished(() => connector.close());
  return connector;
}

export async function readAll(connector) {
  const pages = [];
  for await (const page of connector.read()) pages.push(page);
  return {
    pages,
    entries: pages.flatMap((page) => page.entries),
    rejects: pages.flatMap((page) => page.rejects),
  };
}

export const dnOf = (uid) => `uid=${uid},${PEOPLE}`;
export const logins = (count) => Array.from({ length: count }, (_, index) => `u${index}`);

export function adding(uid, more) {
  return { type: "add", dn: dnOf(uid), set: { uid: [uid], cn: [uid], sn: [uid], ...more } };
}
