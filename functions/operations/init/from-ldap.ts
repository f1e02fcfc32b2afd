import { unescape as unescapeUrl } from "node:querystring";
import { ldapSettings } from "../../config/kinds/ldap.ts";
import { dnFault } from "../../config/names.ts";
import { RejoinError } from "../../model/errors.ts";
import { type Found, surveyDirectory } from "./directory-survey.ts";
import {
  type Line,
  line,
  optional,
  type Proposal,
  type TypeProposal,
  text,
  variable,
} from "./draft.ts";
import { proposePeople } from "./people.ts";
import { fromFolder, type InitRequest } from "./request.ts";
import type { Column } from "./sample.ts";

const VARIABLE = "LDAP_PASSWORD";
/** RFC 4516, as far as the base. */
const LDAP_URL = /^(ldaps?:\/\/[^/?@]+)(?:\/([^?]*))?$/i;

export async function proposeFromLdap(request: InitRequest): Promise<Proposal> {
  const { bindDn, caFile, clearText } = request;
  const { url, base } = partsOf(request.from);
  if (!bindDn) throw new RejoinError("Say with --bind-dn which account signs in.");
  const password = await request.password(VARIABLE);
  if (!password) throw new RejoinError(`Put that account's password in ${VARIABLE}.`);
  const login = { url, bindDn, password, caFile, startTls: clearText ? false : undefined };
  const settings = ldapSettings.parse({ kind: "ldap", ...login, objects: {} });
  const { people, groups } = await surveyDirectory({ ...settings, url }, base);
  const person = proposePeople(people.sample, columnOf(people, "manager"));
  return {
    connector: "directory",
    env: { [VARIABLE]: password },
    settings: [
      line("kind", "ldap"),
      line("url", text(url)),
      line("bindDn", text(bindDn)),
      line("password", variable(VARIABLE)),
      ...optional("caFile", caFile && fromFolder(request, caFile)),
      ...(clearText ? [line("startTls", "false", "the password travels in clear text")] : []),
    ],
    types: [
      { ...person, rules: [...selectionOf(people), ...person.rules] },
      ...(groups ? [proposeGroups(groups, columnOf(people, "uid") !== undefined)] : []),
    ],
  };
}

/** A faulty URL is not repeated, since it may hold a password. */
function partsOf(from: string): { url: string; base?: string } {
  const [, url, path = ""] = LDAP_URL.exec(from) ?? [];
  const base = unescapeUrl(path);
  if (url && !dnFault(base)) return { url, base: base || undefined };
  throw new RejoinError("Write the URL as ldaps://host, or ldaps://host/dc=example,dc=com.");
}

function proposeGroups(groups: Found, peopleHaveLogins: boolean): TypeProposal {
  const members = columnOf(groups, "member") ?? columnOf(groups, "uniqueMember");
  const logins = peopleHaveLogins && columnOf(groups, "memberUid");
  const [flow, types] = members
    ? [line("members", members.name, "holds DNs"), "[person, group]"]
    : [logins && line("members", "{ from: memberUid, by: login }", "holds logins"), "person"];
  const hasId = groups.sample.primaryKey?.some((name) => columnOf(groups, name));
  return {
    type: "group",
    references: flow ? [line("members", `{ ref: ${types} }`)] : [],
    warnings: hasId ? [] : ["The server shows no id for groups, so their anchor is their name."],
    rules: [
      ...selectionOf(groups),
      ...(hasId ? [] : [line("anchor", "cn")]),
      line("project", "true"),
      line("import", [
        line("name", "cn"),
        line("description", "description"),
        ...(flow ? [flow] : []),
      ]),
    ],
  };
}

function selectionOf({ base, objectClass, filter, sample }: Found): Line[] {
  const count = `${sample.isWhole ? "" : "over "}${sample.rowCount}`;
  return [
    line("base", text(base), `it holds ${count} of this class`),
    line("objectClass", objectClass),
    ...(filter ? [line("filter", text(filter.text), filter.reason)] : []),
  ];
}

function columnOf({ sample }: Found, attribute: string): Column | undefined {
  return sample.columns.find(({ name }) => name === attribute);
}
