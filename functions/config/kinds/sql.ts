import * as z from "zod";
import { parseSecretReference } from "../addresses.ts";
import { connectorRules, path, pollEvery, secret } from "../schema/connector.ts";
import { objectRules } from "../schema/object.ts";
import { name } from "../schema/values.ts";
import { parseDatabaseUrl } from "./sql-url.ts";

const table = name.describe("A table or view, as NAME or SCHEMA.NAME");
const columns = z.union([name, z.array(name).min(1)]);

const child = z.strictObject({
  table,
  key: columns.describe("Its columns that hold the object's anchor, in the same order"),
  value: name.describe("Its column that holds one value"),
});

const changes = z
  .strictObject({
    column: name.describe("A timestamp or number that rises with each change"),
    table: table.optional().describe("A change table that has that column, and a row a change"),
    key: columns.optional().describe("The change table's columns that hold the anchor"),
  })
  .refine(({ table, key }) => table || !key, {
    path: ["key"],
    message: "it names columns of a change table; add `table`",
  });

const sqlObject = z
  .strictObject({
    ...objectRules,
    table: table.optional(),
    query: name.optional().describe("A SELECT to read in place of a table"),
    anchor: columns.describe("The column or columns that identify a row and never change"),
    provision: z.boolean().optional().describe("Adds a row for each identity that lacks one"),
    children: z
      .record(name, child)
      .optional()
      .describe("By attribute, the tables that hold its values, one to a row"),
    changes: changes.optional().describe("How changes are found; by a scan if unset"),
  })
  .refine(({ table, query }) => (table === undefined) !== (query === undefined), {
    path: ["table"],
    message: "state either `table` or `query`",
  });

const url = secret.superRefine((typed, context) => {
  const parsed = parseSecretReference(typed) ?? parseDatabaseUrl(typed);
  if (typeof parsed === "string") context.addIssue({ code: "custom", message: parsed });
});

export const sqlSettings = z.strictObject({
  kind: z.literal("sql"),
  url: url.describe(
    "postgres://user@host/database, or mysql, mariadb, sqlserver or oracle; or a secret that holds it",
  ),
  password: secret
    .optional()
    .describe("In place of one in `url`: from the environment, secretsmanager:// or ssm://"),
  tls: z.boolean().optional().describe("true insists on TLS, false allows clear text to any host"),
  caFile: path.optional().describe("PEM certificates to trust instead of the public ones"),
  timeout: z
    .number()
    .positive()
    .max(3600)
    .default(120)
    .describe("Seconds that the server may stay silent"),
  overlap: z
    .int()
    .min(1)
    .max(86_400)
    .default(60)
    .describe("Seconds that a change search goes back, for writers whose clocks differ"),
  pollEvery,
  ...connectorRules,
  objects: z.record(name, sqlObject),
});

export type SqlSettings = z.infer<typeof sqlSettings>;
export type SqlObjectSettings = z.infer<typeof sqlObject>;
