import * as z from "zod";
import { connectorRules, fileRules } from "../schema/connector.ts";
import { objectRules } from "../schema/object.ts";
import { name } from "../schema/values.ts";

const csvObject = z.strictObject({
  ...objectRules,
  anchor: name.describe("The column that identifies a row and never changes"),
  provision: z.boolean().optional().describe("Adds a row for each identity that lacks one"),
  multiValued: z
    .record(name, name)
    .optional()
    .describe("`column: separator`, for each column whose cells hold several values"),
});

export const csvSettings = z.strictObject({
  kind: z.literal("csv"),
  ...fileRules,
  ...connectorRules,
  objects: z.record(name, csvObject),
});

export type CsvSettings = z.infer<typeof csvSettings>;
