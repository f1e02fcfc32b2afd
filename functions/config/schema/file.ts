import * as z from "zod";
import { parseSecretReference } from "../addresses.ts";
import { csvSettings } from "../kinds/csv.ts";
import { fixedWidthSettings } from "../kinds/fixed-width.ts";
import { jsonlSettings } from "../kinds/jsonl.ts";
import { ldapSettings } from "../kinds/ldap.ts";
import { ldifSettings } from "../kinds/ldif.ts";
import { moduleSettings } from "../kinds/module.ts";
import { nameValueSettings } from "../kinds/name-value.ts";
import { scimSettings } from "../kinds/scim.ts";
import { sqlSettings } from "../kinds/sql.ts";
import { xlsxSettings } from "../kinds/xlsx.ts";
import { librarySchema } from "../library.ts";
import { announce } from "./announce.ts";
import { secret } from "./connector.ts";
import { consoleSettings } from "./console.ts";
import { journal } from "./control.ts";
import { identityType } from "./metaverse.ts";
import { name } from "./values.ts";

const SHORTEST_KEY = 16;

const secretKey = secret.refine(
  (typed) => typed.length >= SHORTEST_KEY || parseSecretReference(typed) !== undefined,
  `use at least ${SHORTEST_KEY} random characters`,
);

export const topologyFile = z
  .strictObject({
    name: name.describe("What this topology is called"),
    ...librarySchema,
    secretKey: secretKey
      .optional()
      .describe("Keys the digests of secrets: from the environment, secretsmanager:// or ssm://"),
    journal: journal.default({ keep: "90d" }),
    announce: announce.optional(),
    console: consoleSettings.optional(),
    metaverse: z
      .record(name, identityType)
      .default({})
      .describe("By type, whatever needs more than the default"),
    connectors: z
      .record(
        name,
        z.discriminatedUnion("kind", [
          csvSettings,
          xlsxSettings,
          jsonlSettings,
          fixedWidthSettings,
          nameValueSettings,
          ldifSettings,
          ldapSettings,
          sqlSettings,
          scimSettings,
          moduleSettings,
        ]),
      )
      .describe("The connected systems by name; their order is the default precedence"),
  })
  .meta({ title: "Rejoin topology" });

export type TopologyFile = z.infer<typeof topologyFile>;
