import { ONE_PARTITION } from "../../connectors/ldap/active-directory.ts";
import type { Connection } from "../../connectors/ldap/connection.ts";
import type { ServerSettings } from "../../connectors/ldap/endpoint.ts";
import { type Facts, factsOf, pagesOf, requireComplete } from "../../connectors/ldap/search.ts";
import { describeServer, type Server } from "../../connectors/ldap/server.ts";
import { signIn } from "../../connectors/ldap/sign-in.ts";
import { dnKey, formatRdn, parseDn } from "../../model/dn.ts";
import { RejoinError } from "../../model/errors.ts";
import { parseFilter } from "../../model/filter.ts";
import type { Sample } from "./sample.ts";

/** The entries of one class. Its sample has only the attributes that some entry has. */
export interface Found {
  readonly base: string;
  readonly objectClass: string;
  readonly filter?: { readonly text: string; readonly reason: string };
  readonly sample: Sample;
}

interface Kind extends Pick<Found, "filter"> {
  /** The first that has entries is used. */
  readonly classes: readonly string[];
  readonly attributes: readonly string[];
}

const MOST_ENTRIES = 10_000;
const PEOPLE: Kind = {
  classes: ["inetOrgPerson", "person", "posixAccount", "account"],
  attributes: [
    ...["employeeNumber", "employeeID", "sAMAccountName", "uid", "mail", "manager"],
    ...["givenName", "sn", "displayName", "cn", "title", "department", "departmentNumber"],
    ...["telephoneNumber", "mobile", "physicalDeliveryOfficeName", "employeeType"],
  ],
};
const GROUPS: Kind = {
  classes: ["groupOfNames", "groupOfUniqueNames", "posixGroup"],
  attributes: ["member", "uniqueMember", "memberUid"],
};
const NOT_BUILT_IN = "(!(isCriticalSystemObject=TRUE))";
const USERS: Kind = {
  ...PEOPLE,
  classes: ["user"],
  filter: {
    text: `(&(objectCategory=person)${NOT_BUILT_IN})`,
    reason: "no computers or built-in accounts",
  },
};
const DOMAIN_GROUPS: Kind = {
  ...GROUPS,
  classes: ["group"],
  filter: { text: NOT_BUILT_IN, reason: "no built-in groups" },
};
/** Where servers keep their configuration and logs. */
const HOUSEKEEPING = /^(cn=|dc=(domain|forest)dnszones,|o=(netscaperoot|ipaca)$)/i;

/** Looks under `base`, or else in the first naming context that has people. */
export async function surveyDirectory(settings: ServerSettings, base?: string) {
  const connection = await signIn(settings);
  try {
    const server = await describeServer(connection);
    const { isActiveDirectory, namingContexts } = server;
    if (isActiveDirectory) connection.addToSearches(ONE_PARTITION);
    const roots = base ? [base] : namingContexts.filter((dn) => dn && !HOUSEKEEPING.test(dn));
    for (const root of roots) {
      const find = (kind: Kind) => findKind(connection, server, root, kind);
      const people = await find(isActiveDirectory ? USERS : PEOPLE);
      if (people) return { people, groups: await find(isActiveDirectory ? DOMAIN_GROUPS : GROUPS) };
    }
    throw new RejoinError(
      `${settings.url} shows no people under ${roots.join(" or ") || "its root"}. Put their base in the URL, and let that account read them.`,
    );
  } finally {
    connection.close();
  }
}

async function findKind(connection: Connection, server: Server, root: string, kind: Kind) {
  const { schema, anchor } = server;
  const attributes = [anchor, ...kind.attributes].filter((name) => schema.attribute(name));
  for (const objectClass of kind.classes.filter((name) => schema.hasClass(name))) {
    const filter = parseFilter(`(&(objectClass=${objectClass})${kind.filter?.text ?? ""})`);
    const entries: Facts[] = [];
    let isWhole = true;
    const search = { type: "search", dn: root, scope: "sub", filter, attributes } as const;
    for await (const answer of pagesOf(connection, search, 500)) {
      requireComplete(answer, connection, root);
      entries.push(...answer.entries.map((bytes) => factsOf(bytes, ["objectguid"])));
      isWhole = answer.cookie === undefined;
      if (entries.length >= MOST_ENTRIES) break;
    }
    if (entries.length === 0) continue;
    const columns = attributes
      .map((name) => columnOf(name, entries))
      .filter(({ filled }) => filled > 0);
    const sample = { columns, rowCount: entries.length, isWhole, primaryKey: [anchor] };
    const base = isWhole ? branchOf(entries, root) : root;
    return { base, objectClass, filter: kind.filter, sample } satisfies Found;
  }
  return undefined;
}

function columnOf(name: string, entries: readonly Facts[]) {
  const lists = entries.map(({ values }) => values.get(name.toLowerCase()) ?? []);
  return { name, values: lists.flat(), filled: lists.filter((list) => list.length > 0).length };
}

/** The one container directly under the root that holds them all. Any deeper might miss newcomers. */
function branchOf(entries: readonly Facts[], root: string): string {
  const depth = parseDn(root).length;
  const [first, ...others] = entries.map(({ dn }) => {
    const rdn = parseDn(dn)
      .slice(1)
      .at(-depth - 1);
    return rdn ? `${formatRdn(rdn)},${root}` : root;
  });
  return first && others.every((other) => dnKey(other) === dnKey(first)) ? first : root;
}
