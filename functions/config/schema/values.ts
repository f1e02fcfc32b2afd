import * as z from "zod";
import { messageOf } from "../../model/errors.ts";
import { parseFilter } from "../../model/filter.ts";

export const name = z.string().min(1);
export const names = z.array(name);

export function oneOrList<Item extends z.ZodType>(item: Item) {
  return z.union([item, z.array(item).min(1)]);
}

/** To an editor `5` and `true` are a number and a boolean. The loader keeps them as typed. */
const text = z.union([z.string(), z.number(), z.boolean()]);
export const constant = z.union([text, z.array(text)]).meta({ id: "constant" });

export const ldapFilter = name.superRefine((typed, context) => {
  try {
    parseFilter(typed);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

export const conditionKeys = {
  filter: ldapFilter.optional().describe("An LDAP filter, such as (employeeType=staff)"),
  under: name.optional().describe("The DN of a subtree"),
  entry: name.optional().describe("The DN or anchor of one object"),
};

export const condition = z
  .union([name.describe("A CEL expression that gives a boolean"), z.strictObject(conditionKeys)])
  .meta({ id: "condition" });

const copy = name.describe("Copies all values of this attribute");

const longForm = z.strictObject({
  from: copy.optional(),
  expr: name.optional().describe("A CEL expression; an absent attribute reads as empty text"),
  value: constant.optional().describe("A constant"),
  default: constant.optional().describe("Used when there is no value"),
  when: condition.optional().describe("In a list, the first that matches is used"),
});

const flowOptions = z.object({
  once: z.boolean().optional().describe("Set only when the object is created"),
  unique: z.boolean().optional().describe("Implies once; a taken value gets 2, 3, … appended"),
  sameSuffixAs: name.optional().describe("With unique: gets the same number as this other export"),
  maxLength: z
    .int()
    .min(4)
    .optional()
    .describe("With unique or uniqueIn: the value is cut to fit its number"),
  uniqueIn: z
    .enum(["parent"])
    .optional()
    .describe("For the attribute that names an account: numbered where a sibling has the name"),
  empty: z.enum(["wins"]).optional().describe("No value here beats worse-ranked sources"),
  merge: z.boolean().optional().describe("Removes only values that Rejoin put there"),
  keepUnmanaged: z.boolean().optional().describe("Members that are linked to no identity stay"),
  by: name.optional().describe("The metaverse attribute that this system's references hold"),
  flatten: z.boolean().optional().describe("Replaces each nested group by its members"),
  secret: z.boolean().optional().describe("Passed through and never stored, as for a password"),
});

export const value = oneOrList(z.union([copy, longForm])).meta({ id: "value" });

const flowValue = oneOrList(z.union([copy, longForm.extend(flowOptions.shape)]));
const flowSet = z.record(name, flowValue).meta({ id: "flowSet" });

export const flows = z
  .union([flowSet, z.array(z.strictObject({ when: condition.optional(), flows: flowSet })).min(1)])
  .meta({ id: "flows" });

export type Constant = z.infer<typeof constant>;
export type ConditionSettings = z.infer<typeof condition>;
export type FlowOptions = z.infer<typeof flowOptions>;
export type LongForm = z.infer<typeof longForm> & FlowOptions;
export type ValueSettings = z.infer<typeof flowValue>;
export type FlowsSettings = z.infer<typeof flows>;
