import * as z from "zod";
import { join } from "./object.ts";
import { condition, flows, name, names, oneOrList, value } from "./values.ts";

const authority = z.enum(["ranked", "merge", "latest", "owner"]).optional();

const attribute = z.strictObject({
  ref: oneOrList(name)
    .optional()
    .describe("Makes this a reference to identities of this type, or of these types"),
  precedence: names.optional().describe("Connectors, best first; the others follow in file order"),
  authority: authority.describe("How the values of several connectors become one"),
});

const owner = z.union([name, z.strictObject({ when: condition.optional(), connector: name })]);

const computed = z.strictObject({
  of: name.describe("The type of the members"),
  by: value.describe("Computed from a member; there is one group for each value"),
  when: condition.optional().describe("A condition that members must meet"),
  dropEmpty: z.boolean().optional().describe("A group goes when its last member does"),
  import: flows.describe("`metaverse attribute: value`, from `name` and `members`"),
  join: join.optional(),
});

export const identityType = z.strictObject({
  owner: oneOrList(owner)
    .optional()
    .describe("`creator`, a connector, or a list in which the first match wins"),
  authority: authority.describe("The default for this type's attributes"),
  attributes: z.record(name, attribute).optional(),
  computed: z.record(name, computed).optional().describe("Groups that are made by a rule"),
});

export type TypeSettings = z.infer<typeof identityType>;
export type ComputedSettings = z.infer<typeof computed>;
