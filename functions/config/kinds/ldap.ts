import * as z from "zod";
import { connectorRules, path, pollEvery, secret } from "../schema/connector.ts";
import { directoryObject } from "../schema/directory-object.ts";
import { ldapFilter, name } from "../schema/values.ts";

const filter = ldapFilter.describe(
  "An LDAP filter that objects must match, such as (employeeType=staff)",
);

const ldapObject = directoryObject.extend({
  filter: filter.optional(),
  lookUnder: name
    .optional()
    .describe("Where to look for existing accounts; the whole naming context if unset"),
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
    startTls: z
      .boolean()
      .optional()
      .describe("For ldap://: true insists on TLS, false allows clear text to any host"),
    caFile: path.optional().describe("PEM certificates to trust instead of the public ones"),
    timeout: z
      .number()
      .positive()
      .max(3600)
      .default(30)
      .describe("Seconds that the server may stay silent"),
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
  });

export type LdapSettings = z.infer<typeof ldapSettings>;
