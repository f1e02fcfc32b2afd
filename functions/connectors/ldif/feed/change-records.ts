import type { Block, Unfolded } from "../blocks.ts";
import { describe } from "../descriptions.ts";
import type { Field } from "../fields.ts";
import { entryFields, fault, fieldOf, type Outline, outlineOf } from "../records.ts";

export interface Modification {
  /** `increment` is from RFC 4525. */
  readonly operation: (typeof OPERATIONS)[number];
  /** In lower case, with its options. */
  readonly name: string;
  readonly values: Field[];
}

export interface NewName {
  readonly newRdn: Field;
  readonly deletesOldRdn: boolean;
  readonly newSuperior?: Field;
}

type Operation =
  | { readonly type: "add"; readonly fields: readonly Field[] }
  | { readonly type: "delete" }
  | { readonly type: "modify"; readonly modifications: readonly Modification[] }
  | ({ readonly type: "rename" } & NewName);

export type ChangeRecord = Operation & {
  readonly dn: Field;
  readonly controls: readonly { readonly oid: string; readonly isCritical: boolean }[];
};

const OPERATIONS = ["add", "delete", "replace", "increment"] as const;
const CONTROL = /^(\d+(?:\.\d+)*)(?: +(true|false))? *(?::|$)/i;

/** Nothing when the block holds no record. A fault fails the read, since it may hide records. */
export function parseChangeRecord(block: Block, location: string): ChangeRecord | undefined {
  const outline = outlineOf(block, location);
  if (!outline) return undefined;
  const controls = outline.controls.map((field) => {
    const [, oid, criticality] = CONTROL.exec(field.content) ?? [];
    if (oid) return { oid, isCritical: criticality?.toLowerCase() === "true" };
    throw fault(location, field, 'a control is an OID, and then "true" if it is critical.');
  });
  return { dn: outline.dn, controls, ...operationOf(outline, location) };
}

function operationOf(outline: Outline, location: string): Operation {
  const { dn, changeType, body } = outline;
  switch (changeType?.content.toLowerCase() ?? "add") {
    case "add":
      return { type: "add", fields: entryFields(outline, location) };
    case "delete":
      if (!body[0]) return { type: "delete" };
      throw fault(location, body[0], "a blank line must follow a delete.");
    case "modify":
      return { type: "modify", modifications: modificationsOf(body, location) };
    case "modrdn":
    case "moddn":
      return { type: "rename", ...newNameOf(outline, location) };
    default:
      throw fault(location, changeType ?? dn, "expected add, delete, modify, modrdn or moddn.");
  }
}

/** The last "-" may be left out, as ldapmodify allows. */
function modificationsOf(body: readonly Unfolded[], location: string): Modification[] {
  const modifications: Modification[] = [];
  let open: Modification | undefined;
  for (const line of body) {
    if (line.text.trimEnd() === "-") {
      open = undefined;
      continue;
    }
    const field = fieldOf(line, location);
    if (!open) {
      open = startOfModification(field, location);
      modifications.push(open);
    } else if (field.attribute === describe(open.name).attribute) {
      open.values.push(field);
    } else {
      throw fault(
        location,
        field,
        `expected a value of ${open.name}, or "-" on a line of its own.`,
      );
    }
  }
  return modifications;
}

function startOfModification(field: Field, location: string): Modification {
  const operation = OPERATIONS.find((name) => name === field.name);
  if (operation && field.form === "text" && field.content !== "") {
    return { operation, name: field.content.toLowerCase(), values: [] };
  }
  throw fault(location, field, 'expected "add:", "delete:" or "replace:", and an attribute.');
}

function newNameOf({ dn, body }: Outline, location: string): NewName {
  const fields = body.map((line) => fieldOf(line, location));
  const [newRdn, flag, newSuperior] = ["newrdn", "deleteoldrdn", "newsuperior"].map((name) =>
    fields.find((field) => field.name === name),
  );
  if (newRdn && flag && /^[01]$/.test(flag.content) && fields.length === (newSuperior ? 3 : 2)) {
    return { newRdn, deletesOldRdn: flag.content === "1", newSuperior };
  }
  const parts = '"newrdn:", "deleteoldrdn:" with 0 or 1, and at most "newsuperior:"';
  throw fault(location, dn, `a rename consists of ${parts}.`);
}
