import * as z from "zod";
import { webhook } from "../schema/announce.ts";
import { connectorRules, path, pollEvery, secret, timeout } from "../schema/connector.ts";
import { directoryObject } from "../schema/directory-object.ts";
import { ldapFilter, name } from "../schema/values.ts";

const filter = ldapFilter.describe(
  "An LDAP filter that objects must match, such as (employeeType=staff)",
);

const firstPassword = z.strictObject({
  send: z
    .array(name)
    .default(["sAMAccountName"])
    .describe("The account's attributes that go with it, such as mobile or manager.mail"),
  length: z.int().min(12).max(127).default(16).describe("Its number of characters"),
});

export type FirstPassword = z.infer<typeof firstPassword>;

const ldapObject = directoryObject
  .extend({
    filter: filter.optional(),
    lookUnder: name
      .optional()
      .describe("Where to look for existing accounts; the whole naming context if unset"),
    firstPassword: firstPassword
      .optional()
      .describe("In Active Directory: new accounts get a random password, sent to `passwordHook`"),
  })
  .overwrite((object) => {
    // Only Active Directory has this class, and it has one way to disable.
    const isUser = [object.objectClass].flat()[0]?.toLowerCase() === "user";
    const isImplied = isUser && object.deprovision === "disable" && !object.disabled;
    return isImplied ? { ...object, disabled: { accountDisabled: "TRUE" } } : object;
  });

export const ldapSettings = z
  .strictObject({
    kind: z.literal("ldap"),
    url: z
      .union([name, z.array(name).min(1)])
      .describe("ldap://host:port or ldaps://host:port, or a list of them to try in order"),
    bindDn: name.describe("The account that Rejoin signs in as"),
    password: secret.describe(
      "That account's password: from the environment, secretsmanager://NAME or ssm://NAME",
    ),
    passwordHook: webhook.optional().describe("The URL that first passwords are posted to"),
    startTls: z
      .boolean()
      .optional()
      .describe("For ldap://: true insists on TLS, false allows clear text to any host"),
    caFile: path.optional().describe("PEM certificates to trust instead of the public ones"),
    timeout,
    pageSize: z.int().min(1).max(100_000).default(500).describe("Entries to ask for at a time"),
    changes: z
      .enum(["auto", "scan", "syncrepl", "accesslog", "changelog", "dirsync", "usn", "timestamp"])
      .default("auto")
      .describe("How changes are found"),
    overlap: z
      .int()
      .min(1)
      .max(86_400)
      .default(60)
      .describe("Seconds that a timestamp search goes back, for replication delay"),
    indexLimit: z
      .int()
      .min(1)
      .max(1_000_000)
      .default(4000)
      .describe("The most entries that one search by time may match"),
    ignoreModifiers: z
      .array(name)
      .min(1)
      .optional()
      .describe("With `changes: timestamp`: the DNs of accounts whose changes are not looked for"),
    pollEvery,
    ...connectorRules,
    objects: z.record(name, ldapObject),
  })
  .refine(({ ignoreModifiers, changes }) => !ignoreModifiers || changes === "timestamp", {
    path: ["ignoreModifiers"],
    message: "it works only with `changes: timestamp`",
  })
  .superRefine(({ objects, passwordHook }, context) => {
    for (const [type, object] of Object.entries(objects)) {
      if (!object.firstPassword || passwordHook) continue;
      const message = 'nobody would be told the password; add "passwordHook" to the connector';
      context.addIssue({ code: "custom", path: ["objects", type, "firstPassword"], message });
    }
  });

export type LdapSettings = z.infer<typeof ldapSettings>;
