import * as z from "zod";
import { connectorRules, fileRules } from "../schema/connector.ts";
import { directoryObject } from "../schema/directory-object.ts";
import { name } from "../schema/values.ts";

export const ldifSettings = z.strictObject({
  kind: z.literal("ldif"),
  ...fileRules,
  ...connectorRules,
  objects: z.record(name, directoryObject),
});

export type LdifSettings = z.infer<typeof ldifSettings>;
