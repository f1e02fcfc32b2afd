import * as z from "zod";
import { connectorRules, path, pollEvery, secret, timeout } from "../schema/connector.ts";
import { objectRules } from "../schema/object.ts";
import { name } from "../schema/values.ts";
import { withScimDefaults } from "./scim-defaults.ts";
import { parseScimPath } from "./scim-paths.ts";

const scimPath = name.refine(
  (typed) => parseScimPath(typed) !== undefined,
  'write a path like name.givenName, ims[type eq "xmpp"].value or urn:example:User:badge',
);

const typedPath = z.strictObject({
  path: scimPath,
  type: z.enum(["text", "boolean", "number"]).optional().describe("How values are sent"),
  list: z.boolean().optional().describe("The attribute is multi-valued"),
});

const scimObject = z.strictObject({
  ...objectRules,
  resource: z
    .enum(["User", "Group"])
    .optional()
    .describe("Group if the object is called group, and otherwise User"),
  paths: z
    .record(name, z.union([scimPath, typedPath]))
    .optional()
    .describe("`name: SCIM path`, for attributes that have no short name"),
  provision: z.boolean().optional().describe("Creates a resource for each identity that lacks one"),
});

const statedSettings = z.strictObject({
  kind: z.literal("scim"),
  profile: z.enum(["identity-center"]).optional().describe("Follows that service's own limits"),
  url: name.describe("The base URL, to which /Users and /Groups are added"),
  token: secret
    .optional()
    .describe("A bearer token: from the environment, secretsmanager://NAME or ssm://NAME"),
  tokenUrl: name.optional().describe("Where OAuth client credentials are exchanged for a token"),
  clientId: name.optional().describe("With `tokenUrl`"),
  clientSecret: secret.optional().describe("With `tokenUrl`; a secret like `token`"),
  clientAuth: z
    .enum(["basic", "post"])
    .optional()
    .describe("Sends the client's credentials in a header (the default), or in the form"),
  scopes: z.array(name).optional().describe("The OAuth scopes to ask for"),
  clearText: z.boolean().optional().describe("Allows http:// to hosts other than this one"),
  caFile: path.optional().describe("PEM certificates to trust instead of the public ones"),
  timeout,
  paging: z.enum(["index", "cursor"]).optional().describe("As the server advertises, if unset"),
  pageSize: z.int().min(2).max(10_000).default(500).describe("Resources to ask for at a time"),
  concurrency: z.int().min(1).max(256).default(8).describe("Requests in flight at once"),
  rateLimit: z.number().positive().optional().describe("The most requests in a second"),
  pollEvery,
  scanEvery: pollEvery.describe("The least time between scheduled scans, such as 6h"),
  ...connectorRules,
  objects: z.record(name, scimObject),
});

export const scimSettings = statedSettings.overwrite(withScimDefaults);

export type ScimSettings = z.infer<typeof statedSettings>;
export type ScimObject = z.infer<typeof scimObject>;

export function isRateLimited({ rateLimit, profile }: ScimSettings): boolean {
  return rateLimit !== undefined || profile !== undefined;
}
