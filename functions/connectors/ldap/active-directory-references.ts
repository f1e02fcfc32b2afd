// Active Directory stores a reference as a link and spells its DN only when it is read. So when an
// object is renamed or deleted, those that refer to it change with no trace in their own history.
import { createHash } from "node:crypto";
import type { Attributes } from "../../model/values.ts";
import type { Field } from "./fields.ts";

const DN_SYNTAX = "1.3.6.1.4.1.1466.115.121.1.12";
const NOT_LINKS = /^(distinguishedName|objectCategory)$/i;

/** Those that a mirror follows, since it names none. */
export const USUAL_REFERENCES = ["member", "manager", "managedBy", "secretary", "seeAlso"];

export function isReference({ type, description }: Field): boolean {
  return type.syntax === DN_SYNTAX && !NOT_LINKS.test(description);
}

/** The part of a stamp by which a sweep notices such a change. */
export function stampOfReferences(attributes: Attributes, references: readonly Field[]): string {
  const values = references.map(({ keys }) => [...(attributes[keys[0] ?? ""] ?? [])].sort());
  return createHash("sha256").update(JSON.stringify(values)).digest("base64url").slice(0, 16);
}
