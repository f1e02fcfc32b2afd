import * as z from "zod";
import { connectorRules, fileRules } from "./connector.ts";
import { objectRules } from "./object.ts";
import { name } from "./values.ts";

const flatObject = z
  .strictObject({
    ...objectRules,
    anchor: name.describe("The column that identifies a row and never changes"),
    provision: z.boolean().optional().describe("Adds a row for each identity that lacks one"),
    multiValued: z
      .record(name, name)
      .optional()
      .describe("`column: separator`, for each column whose cells hold several values"),
  })
  .meta({ id: "flatObject" });

export const flatObjects = z.record(name, flatObject);

/** The keys of every text file that holds records of one type. */
export const flatFileRules = {
  ...fileRules,
  skipLines: z.int().min(1).max(1000).optional().describe("So many lines at the top are titles"),
  trailer: name
    .regex(/^(?=.*[^*?\s])[^\r\n]*$/, "give one line with some fixed text, such as END {count}")
    .optional()
    .describe("The last line of a whole file; {count} is the number of records, * and ? any text"),
  ...connectorRules,
  objects: flatObjects,
};

export const escapes = z
  .boolean()
  .optional()
  .describe("\\n, \\r and \\\\ stand for line ends and a backslash in a value");

export type FlatObjects = z.infer<typeof flatObjects>;
