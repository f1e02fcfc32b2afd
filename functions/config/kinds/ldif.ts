import * as z from "zod";
import { parseFilter } from "../../model/filter.ts";
import { whyUnmatchable } from "../../model/filter-match.ts";
import { connectorRules, fileRules, path } from "../schema/connector.ts";
import { directoryObject } from "../schema/directory-object.ts";
import { ldapFilter, name } from "../schema/values.ts";

const filter = ldapFilter
  .refine((typed) => !whyUnmatchable(parseFilter(typed)), {
    when: ({ issues }) => issues.length === 0,
    message: "of the extensible matches, only the two for bits work in a file; use a plain one",
  })
  .describe("An LDAP filter that objects must match, such as (employeeType=staff)");

export const ldifSettings = z
  .strictObject({
    kind: z.literal("ldif"),
    ...fileRules,
    feed: z.boolean().optional().describe("`path` holds change records, and is only appended to"),
    snapshot: path
      .optional()
      .describe("For a feed: the entries as they were before its first record"),
    ...connectorRules,
    objects: z.record(name, directoryObject.extend({ filter: filter.optional() })),
  })
  .refine(({ snapshot, feed }) => snapshot === undefined || feed, {
    path: ["snapshot"],
    message: "it works only with `feed: true`",
  });

export type LdifSettings = z.infer<typeof ldifSettings>;
