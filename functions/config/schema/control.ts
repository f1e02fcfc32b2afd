import * as z from "zod";
import { HAZARDS, type Limit, type Limits } from "../../model/hazard.ts";
import { name, names, oneOrList } from "./values.ts";

// The keys that keep people in control.

export const duration = z
  .string()
  .regex(/^[1-9]\d{0,5}[mhd]$/, "use minutes, hours or days, such as 90m, 12h or 30d");

const LIMIT = /^(\d{1,9}|(100|\d{1,2}(\.\d{1,3})?)%|off)$/;

// To an editor a count is a number. The loader keeps it as typed.
const limit = z
  .union([z.string(), z.int()])
  .refine(
    (typed) => LIMIT.test(String(typed)),
    "use a count such as 50, a share such as 5%, or off",
  );

export const brake = z
  .strictObject(
    Object.fromEntries(
      Object.values(HAZARDS)
        .flat()
        .map((kind) => [kind, limit.optional()]),
    ),
  )
  .describe("By kind of change, how many may pass in an hour")
  .meta({ id: "brake" });

export const approval = z
  .strictObject({
    by: oneOrList(name).describe("The approvers' logins; a * at the end matches any rest"),
    need: z.enum(["any", "all"]).default("any"),
    expires: duration.default("7d").describe("How long they have, such as 3d"),
    attributes: names.min(1).optional().describe("Only the change to these destination attributes"),
  })
  .describe("Keeps the change waiting until it is approved");

export const journal = z.strictObject({
  keep: duration.describe("How long entries are kept"),
});

export function limitsOf(settings: z.infer<typeof brake>): Limits {
  return Object.fromEntries(
    Object.entries(settings).map(([kind, typed]) => [kind, limitOf(String(typed))]),
  );
}

function limitOf(typed: string): Limit {
  if (typed === "off") return typed;
  return typed.endsWith("%") ? { percent: Number.parseFloat(typed) } : { count: Number(typed) };
}
