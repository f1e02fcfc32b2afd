import * as z from "zod";
import { connectorRules, pollEvery, secret } from "../schema/connector.ts";
import { objectRules } from "../schema/object.ts";
import { name } from "../schema/values.ts";

const SECRET_NAME = /(password|secret|token|api[_-]?key)$/i;
const URL_WITH_PASSWORD = /:\/\/[^\s/@:]*:[^\s/@]+@/;

const text = z.string();
// Its depth has an end, so that an alias which contains itself has one too.
const setting = textOrSeveral(textOrSeveral(textOrSeveral(text)));

const settings = z.record(name, setting).superRefine((stated, context) => {
  for (const [key, value] of Object.entries(stated)) {
    if (!SECRET_NAME.test(key) && !URL_WITH_PASSWORD.test(JSON.stringify(value))) continue;
    const message = 'it looks like a secret; move it to "secrets", or it would be deployed';
    context.addIssue({ code: "custom", path: [key], message });
  }
});

export const moduleSettings = z.strictObject({
  kind: z.literal("module"),
  module: name.describe("A TypeScript file whose default export is a connector"),
  settings: settings
    .default({})
    .describe("Given to the connector as they are, with values as text"),
  secrets: z
    .record(name, secret)
    .default({})
    .describe("By name, each from the environment, secretsmanager://NAME or ssm://NAME"),
  timeout: z.number().positive().max(3600).default(30).describe("Seconds that one call may take"),
  pollEvery,
  ...connectorRules,
  objects: z.record(
    name,
    z.strictObject({
      ...objectRules,
      provision: z.boolean().optional().describe("Creates one for each identity that lacks one"),
    }),
  ),
});

export type ModuleSettings = z.infer<typeof moduleSettings>;

function textOrSeveral<Inner extends z.ZodType>(inner: Inner) {
  return z.union([text, z.array(inner), z.record(name, inner)]);
}
