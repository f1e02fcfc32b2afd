import * as z from "zod";
import { connectorRules, fileRules } from "../schema/connector.ts";
import { flatObjects } from "../schema/flat-file.ts";
import { name } from "../schema/values.ts";

export const xlsxSettings = z.strictObject({
  kind: z.literal("xlsx"),
  path: fileRules.path,
  sheet: name.optional().describe("The sheet's name; if unset, the one that has the columns"),
  pollEvery: fileRules.pollEvery,
  ...connectorRules,
  objects: flatObjects,
});

export type XlsxSettings = z.infer<typeof xlsxSettings>;
