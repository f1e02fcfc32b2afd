import * as z from "zod";
import { objectRules } from "./object.ts";
import { condition, name, names, oneOrList, value } from "./values.ts";

const naming = z
  .strictObject({
    when: condition.optional().describe("In a list, the first that matches is used"),
    rdn: name.describe("The exported attribute that names a new account"),
    parent: value.optional().describe("The DN that accounts go under; `base` if unset"),
    createParents: z.boolean().optional().describe("Makes the containers that are missing"),
  })
  .meta({ id: "naming" });

const mirror = z.strictObject({
  omit: names.optional().describe("Attributes that are not copied"),
  secret: names.optional().describe("Attributes that are passed through and never stored"),
});

const view = z.strictObject({
  rdn: name.describe("The attribute that names an entry"),
  edit: names.optional().describe("Attributes whose edits flow back"),
  create: z.boolean().optional().describe("An entry made here becomes an identity"),
  delete: z.boolean().optional().describe("A delete here spreads"),
  omit: names.optional().describe("Metaverse attributes that are not published"),
});

/** The keys of an object in a system that names objects by DN. */
export const directoryObject = z.strictObject({
  ...objectRules,
  base: name.describe("The DN of the subtree that holds these objects"),
  objectClass: oneOrList(name)
    .optional()
    .describe("Read by the first class and created with all; only a mirror may leave it out"),
  anchor: name.optional().describe("The attribute that never changes; found by itself if unset"),
  provision: z
    .union([oneOrList(naming), z.boolean()])
    .optional()
    .describe("How new accounts are named; `true` in a mirror"),
  disabledUnder: name
    .optional()
    .describe("With `deprovision: disable`: the DN that disabled accounts are moved under"),
  mirror: z.union([z.boolean(), mirror]).optional().describe("Copies the whole subtree"),
  view: view.optional().describe("Publishes every attribute of the type"),
});

/** An object of any kind of connector has some of these keys. */
export type ObjectSettings = Partial<
  Omit<z.infer<typeof directoryObject>, "anchor"> & {
    anchor: string | string[];
    filter: string;
    query: string;
  }
>;
