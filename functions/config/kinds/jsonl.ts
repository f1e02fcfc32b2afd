import * as z from "zod";
import { flatFileRules } from "../schema/flat-file.ts";

export const jsonlSettings = z.strictObject({ kind: z.literal("jsonl"), ...flatFileRules });

export type JsonlSettings = z.infer<typeof jsonlSettings>;
