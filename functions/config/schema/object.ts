import * as z from "zod";
import { approval, brake, duration } from "./control.ts";
import {
  condition,
  conditionKeys,
  constant,
  flows,
  ldapFilter,
  name,
  names,
  oneOrList,
  value,
} from "./values.ts";

const scope = z
  .union([
    name.describe("A CEL expression that gives a boolean"),
    z.strictObject({
      ...conditionKeys,
      include: oneOrList(condition).optional(),
      exclude: oneOrList(condition).optional(),
      from: value.optional().describe("The first day or instant in force"),
      until: value.optional().describe("The last day in force, or the instant at which it ends"),
      zone: value.optional().describe("The time zone of those days; UTC if unset"),
    }),
  ])
  .meta({ id: "scope" });

export const join = z
  .array(
    z
      .object({
        filter: ldapFilter.optional().describe("An LDAP filter that the object must match"),
        when: condition.optional().describe("A condition that the identity must meet"),
      })
      .catchall(value),
  )
  .describe("Rules in order, each `metaverse attribute: value from the object`")
  .meta({ id: "join" });

const rule = z
  .strictObject({
    on: z.enum(["import", "export"]),
    when: condition.optional(),
    apply: oneOrList(name).optional().describe("The mappings to apply"),
    call: name.optional().describe("A function of the module"),
    abort: z
      .union([z.boolean(), names.min(1)])
      .optional()
      .describe("Holds back the whole change, or that to these destination attributes"),
    approval: approval.optional(),
    last: z.boolean().optional().describe("No later rule is looked at if this one matches"),
  })
  .meta({ id: "rule" });

const script = z.strictObject({
  import: name.optional().describe("The module's function to run after the imports"),
  export: name.optional().describe("The module's function to run after the exports"),
  reads: names.optional().describe("Attributes that scripts need and no flow names"),
});

/** The keys that an object has under every kind of connector. */
export const objectRules = {
  type: name.optional().describe("Makes this a further kind of account for that metaverse type"),
  project: z.boolean().optional().describe("An object that joins nothing becomes an identity"),
  let: z.record(name, value).optional().describe("Variables, in order"),
  scope: z
    .strictObject({ import: scope.optional(), export: scope.optional() })
    .optional()
    .describe("Which objects count, and which identities get an account"),
  join: join.optional(),
  import: flows.optional().describe("`metaverse attribute: value`"),
  export: flows.optional().describe("`connector attribute: value`"),
  mappings: z
    .record(name, z.record(name, value))
    .optional()
    .describe("Named sets of `attribute: value` for rules to apply"),
  rules: z.array(rule).optional().describe("Run in order for each change"),
  script: script.optional(),
  deprovision: z
    .enum(["delete", "disable", "keep"])
    .optional()
    .describe("What happens to a leaver's account; required with `provision`"),
  disabled: z
    .record(name, constant)
    .optional()
    .describe("The values that disable an account; required with `deprovision: disable`"),
  deleteAfter: duration
    .optional()
    .describe("How long a disabled or kept account lasts, such as 30d"),
  brake: brake.optional(),
  spreadDeletes: z.boolean().optional().describe("A delete here spreads as the owner's does"),
};

export type ScopeSettings = z.infer<typeof scope>;
export type JoinSettings = z.infer<typeof join>;
export type RuleSettings = z.infer<typeof rule>;
