import * as z from "zod";
import { escapes, flatFileRules } from "../schema/flat-file.ts";
import { name } from "../schema/values.ts";

const width = z.int().min(1).max(100_000);
const column = z.union([
  width,
  z.strictObject({ width, align: z.enum(["left", "right"]).optional() }),
]);

export const fixedWidthSettings = z.strictObject({
  kind: z.literal("fixed-width"),
  columns: z
    .record(name, column)
    // Such keys would go first, wherever the file has them.
    .refine(
      (all) => Object.keys(all).every((key) => /\D/.test(key)),
      "a name is only digits; add a letter",
    )
    .describe("`name: width` for every column, in order"),
  widthsIn: z.enum(["characters", "bytes"]).optional().describe("Characters if unset"),
  ragged: z.boolean().optional().describe("Lines may lack the spaces at their ends"),
  escapes,
  ...flatFileRules,
});

export type FixedWidthSettings = z.infer<typeof fixedWidthSettings>;
