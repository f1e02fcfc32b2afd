import * as z from "zod";
import { escapes, flatFileRules } from "../schema/flat-file.ts";

export const nameValueSettings = z.strictObject({
  kind: z.literal("name-value"),
  delimiter: z
    .string()
    .regex(/^ *\S+ *$/, 'use a mark such as "=" or ": "')
    .optional()
    .describe("What stands between name and value; a line's first : or = if unset"),
  escapes,
  ...flatFileRules,
});

export type NameValueSettings = z.infer<typeof nameValueSettings>;
