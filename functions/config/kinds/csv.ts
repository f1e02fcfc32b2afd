import * as z from "zod";
import { flatFileRules } from "../schema/flat-file.ts";
import { name } from "../schema/values.ts";

export const csvSettings = z.strictObject({
  kind: z.literal("csv"),
  delimiter: z
    .string()
    .regex(/^[^"\r\n]$/, 'use one character, such as ";" or "\\t"')
    .optional()
    .describe("Found by itself if unset; a comma in a new file"),
  columns: z.array(name).min(1).optional().describe("Every column in order, if there is no header"),
  guard: z
    .enum(["all", "formulas", "none"])
    .optional()
    .describe("Which text gets an apostrophe for spreadsheets; formulas if unset"),
  ...flatFileRules,
});

export type CsvSettings = z.infer<typeof csvSettings>;
